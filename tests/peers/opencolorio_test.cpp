// Display encodings and .cube files give what OpenColorIO gives.
#include <OpenColorIO/OpenColorIO.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "common/text.hpp"
#include "support/light_cases.hpp"

namespace pixmill::test {
namespace {

namespace ocio = OCIO_NAMESPACE;

constexpr int kPixels = 2000;

std::vector<float> random_values(double least, double most) {
    Random random(1);
    std::vector<float> values(3 * kPixels);
    for (float& value : values) value = static_cast<float>(random.real(least, most));
    return values;
}

std::vector<float> theirs(const ocio::ConstTransformRcPtr& transform, std::vector<float> values) {
    ocio::PackedImageDesc image(values.data(), kPixels, 1, 3);
    ocio::Config::CreateRaw()->getProcessor(transform)->getOptimizedCPUProcessor(ocio::OPTIMIZATION_NONE)->apply(image);
    return values;
}

Image floats(TransferCurve transfer = {}, ColourPrimaries primaries = {}) {
    return {.format = "rgbf32le", .width = kPixels, .height = 1, .transfer = transfer, .primaries = primaries};
}

std::vector<float> ours(const Image& from, const Image& to, const Options& options, const std::vector<float>& values) {
    std::vector<float> result(values.size());
    Converter(from, to, options)(values, result);
    return result;
}

double difference(const std::vector<float>& one, const std::vector<float>& other) {
    double most = 0;
    for (size_t at = 0; at < one.size(); ++at) {
        const double apart = std::abs(one[at] - other[at]);
        if (!(apart <= most)) most = std::isnan(apart) ? HUGE_VAL : apart;
    }
    return most;
}

ocio::BuiltinTransformRcPtr built_in(const std::string& style) {
    auto transform = ocio::BuiltinTransform::Create();
    transform->setStyle(style.c_str());
    return transform;
}

// In OpenColorIO's XYZ, 1 is 100 nits. The colours keep away from the gamut's edge, where the curves are steepest.
TEST(OpenColorIo, DisplayEncodings) {
    const Options options{.white = 100, .tone_map = ToneMapping::none};
    const Image xyz = floats(TransferCurve::linear, ColourPrimaries::xyz);
    const std::vector<std::pair<std::string, Image>> displays{
        {"sRGB", floats(TransferCurve::srgb)},
        {"REC.1886-REC.709", floats(TransferCurve::bt709)},
        {"REC.1886-REC.2020", floats(TransferCurve::bt709, ColourPrimaries::bt2020)},
        {"G2.2-REC.709", floats(TransferCurve::gamma22)},
        {"G2.6-P3-D65", floats(TransferCurve::gamma26, ColourPrimaries::p3d65)},
        {"REC.2100-PQ", floats(TransferCurve::pq)},
        {"ST2084-P3-D65", floats(TransferCurve::pq, ColourPrimaries::p3d65)},
        {"REC.2100-HLG-1000nit", floats(TransferCurve::hlg)}};
    for (const auto& [name, display] : displays) {
        const auto encode = built_in("DISPLAY - CIE-XYZ-D65_to_" + name);
        const std::vector signals =
            display.transfer == TransferCurve::pq ? random_values(0.3, 0.8) : random_values(0.2, 1);
        const std::vector light = ours(display, xyz, options, signals);
        EXPECT_LT(difference(theirs(encode, light), signals), 0x1p-14) << "from " << name;
        EXPECT_LT(difference(theirs(encode, light), ours(xyz, display, options, light)), 0x1p-14) << "to " << name;
    }
}

TEST(OpenColorIo, AcesIsAdaptedByBradford) {
    const std::vector light = random_values(-0.25, 1);
    const auto converted = [&](ColourPrimaries from, ColourPrimaries to) {
        return ours(floats(TransferCurve::linear, from), floats(TransferCurve::linear, to), {}, light);
    };
    EXPECT_LT(difference(converted(ColourPrimaries::ap1, ColourPrimaries::bt709),
                         theirs(built_in("UTILITY - ACES-AP1_to_LINEAR-REC709_BFD"), light)),
              0x1p-17);
    EXPECT_LT(difference(converted(ColourPrimaries::ap1, ColourPrimaries::ap0),
                         theirs(built_in("ACEScg_to_ACES2065-1"), light)),
              0x1p-17);
}

double cube_difference(const std::string& cube, int index, ocio::Interpolation interpolation) {
    // OpenColorIO keeps what it has read by the file's name.
    const auto path = std::filesystem::path(PIXMILL_SCRATCH_FOLDER) / concat("look", index, ".cube");
    std::ofstream(path) << cube;
    const auto transform = ocio::FileTransform::Create();
    transform->setSrc(path.string().c_str());
    transform->setInterpolation(interpolation);
    const std::vector values = random_values(-0.25, 1.75);
    const double result =
        difference(theirs(transform, values), ours(floats(), floats(), {.lut = parse_cube_lut(cube)}, values));
    std::filesystem::remove(path);
    return result;
}

TEST(OpenColorIo, AdobesAndResolvesCubes) {
    for (int index = 0; index < 40; ++index) {
        LutRows lut = make_lut_rows(index);
        lut.in_video_range = lut.out_video_range = false;
        std::string cube = lut.cube();
        // It takes two tables only with Resolve's ranges.
        if (lut.size_1d != 0 && lut.size_3d != 0) {
            const size_t start = cube.find("DOMAIN_MIN");
            cube.replace(start, cube.find("LUT_3D_INPUT_RANGE") - start, "LUT_1D_INPUT_RANGE -0.125 1.5\n");
        }
        EXPECT_LT(cube_difference(cube, index, ocio::INTERP_BEST), 0x1p-17) << cube.substr(0, 160);
    }
}

TEST(OpenColorIo, TrilinearDiffers) {
    const std::string cube = "LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n";
    EXPECT_GT(cube_difference(cube, -1, ocio::INTERP_LINEAR), 0.1);
}

}  // namespace
}  // namespace pixmill::test
