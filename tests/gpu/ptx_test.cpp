// The PTX text, judged by NVIDIA's assembler where the machine has one.
#include "kernel/emit/ptx.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "common/text.hpp"
#include "gpu/gpu_cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

std::string ptx_of(const Image& from, const Image& to) { return Converter(from, to).ptx(); }

TEST(Ptx, OneKernelServesAllMatricesAndSizesOfWholeTiles) {
    EXPECT_EQ(ptx_of({.format = "p010le", .width = 1920, .height = 1080, .matrix = Matrix::bt709}, {"rgb48le"}),
              ptx_of({.format = "p010le", .width = 3840, .height = 2160, .matrix = Matrix::bt2020}, {"rgb48le"}));
}

TEST(Ptx, RoundsEveryFloatStepApart) {
    const std::string text = ptx_of({"bgra_4444_32f", 64, 64}, {"p010le"});
    EXPECT_NE(text.find("mul.rn.f32"), std::string::npos);
    for (const char* fusable : {"fma.", "mad.f32", "mul.f32", "add.f32"})
        EXPECT_EQ(text.find(fusable), std::string::npos) << fusable;
}

TEST(Ptx, AssemblesForOldAndNewGpus) {
    if (std::string_view(PIXMILL_PTXAS).ends_with("NOTFOUND")) GTEST_SKIP() << "ptxas is not installed";
    const auto file = std::filesystem::current_path() / "ptx_test_kernel";
    for (int index = 0; index < quick_or_long(24, 1000); ++index) {
        const Case c = make_gpu_case(index);
        const Converter converter = make_converter(c, {.backend = Backend::reference});
        const Plan& plan = plan_of(converter);
        const kernel::Program program(plan, kernel::choose_tile(plan, index % 2 == 1), index % 3 == 0);
        // Current toolkits no longer build for Maxwell, but take its PTX for Turing.
        const bool hopper = index % 4 < 2 && PIXMILL_PTXAS_KNOWS_HOPPER;
        std::ofstream(file.string() + ".ptx")
            << cuda::emit_ptx(program.kernel(), hopper ? 90 : cuda::kOldestCapability);
        const std::string command =
            concat("\"", PIXMILL_PTXAS, "\" --warning-as-error -arch=", hopper ? "sm_90" : "sm_75", " \"",
                   file.string(), ".ptx\" -o \"", file.string(), ".cubin\"");
        ASSERT_EQ(std::system(command.c_str()), 0) << describe(c);  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
    }
}

}  // namespace
}  // namespace pixmill::test
