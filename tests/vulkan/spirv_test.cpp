// The shaders' validity and the judging of devices; neither needs a driver.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "common/text.hpp"
#include "drivers/vulkan/abilities.hpp"
#include "gpu/gpu_cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

TEST(Spirv, PassesTheValidator) {
    if (std::string_view(PIXMILL_SPIRV_VAL).ends_with("NOTFOUND")) GTEST_SKIP() << "spirv-val is not installed";
    const std::string file = (std::filesystem::current_path() / "spirv_test_shader.spv").string();
    for (int index = 0; index < quick_or_long(60, 2000); ++index) {
        const Case c = make_gpu_case(index);
        const Converter converter = make_converter(c, {.backend = Backend::reference});
        const Plan& plan = plan_of(converter);
        const kernel::Program program(plan, kernel::choose_tile(plan, index % 2 == 1), false);
        const auto words =
            vulkan::emit_spirv(program, {.exact_halves = index % 3 == 0, .one_rounding_mode = index % 3 == 1});
        std::ofstream(file, std::ios::binary).write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
        const std::string command = concat("\"", PIXMILL_SPIRV_VAL, "\" --target-env vulkan1.2 \"", file, "\"");
        ASSERT_EQ(std::system(command.c_str()), 0) << describe(c);
    }
}

struct Able {
    Able() {
        device.apiVersion = VK_API_VERSION_1_2;
        floats.shaderRoundingModeRTEFloat32 = floats.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
        floats.shaderRoundingModeRTEFloat16 = floats.shaderSignedZeroInfNanPreserveFloat16 =
            floats.shaderDenormPreserveFloat16 = VK_TRUE;
        floats.denormBehaviorIndependence = floats.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
    }

    [[nodiscard]] vulkan::Abilities judged() const { return vulkan::judge(device, floats, features); }

    VkPhysicalDeviceProperties device{};
    VkPhysicalDeviceFloatControlsProperties floats{};
    vulkan::Features features{true, true, true, true};
};

TEST(Abilities, NameAllThatADeviceLacks) {
    Able able;
    EXPECT_EQ(able.judged().lacks, "");
    able.features.storage8 = false;
    able.floats.shaderRoundingModeRTEFloat32 = VK_FALSE;
    EXPECT_EQ(able.judged().lacks, "storageBuffer8BitAccess, shaderRoundingModeRTEFloat32");
    able.device.apiVersion = VK_API_VERSION_1_1;
    EXPECT_EQ(able.judged().lacks, "Vulkan 1.2");
}

TEST(Abilities, TrustADevicesHalvesOnlyWhereItKeepsDenormals) {
    Able able;
    EXPECT_TRUE(able.judged().floats.exact_halves);
    able.floats.shaderDenormPreserveFloat16 = VK_FALSE;
    EXPECT_FALSE(able.judged().floats.exact_halves);
    EXPECT_EQ(able.judged().lacks, "");
}

// A warp's staging must fit the 16 KiB that every device has, whatever the plan.
TEST(Abilities, TheLeastSharedMemoryIsEnoughForTheLargestTiles) {
    for (const char* from : {"rgbaf32le", "rgbf32le", "gbrapf32le", "r12l", "v210", "yuv410p", "yuva420p16le"}) {
        for (const char* to : {"rgbaf32le", "gbrapf32le", "r12l", "v210", "yuv410p", "yuva420p16le"}) {
            for (const bool interlaced : {false, true}) {
                if (interlaced && (std::string_view(from) == "yuv410p" || std::string_view(to) == "yuv410p")) continue;
                const Converter converter(
                    {.format = from, .width = 99, .height = 9, .matrix = Matrix::bt601, .siting = Siting::center},
                    {.format = to, .matrix = Matrix::bt709, .siting = Siting::topleft},
                    {.backend = Backend::reference, .interlaced = interlaced});
                const Plan& plan = plan_of(converter);
                EXPECT_NO_THROW(kernel::Program(plan, kernel::choose_tile(plan, false), false, 16384))
                    << from << " to " << to;
            }
        }
    }
}

}  // namespace
}  // namespace pixmill::test
