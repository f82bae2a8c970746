// Small resizings, turns and placements whose right values are known.
#include "conversion/engines.hpp"

namespace pixmill::test {
namespace {

using Numbers = std::vector<double>;
using Filter = ResizeFilter;

class GeometryValues : public EngineTest {
protected:
    static Numbers gray(int width, const Numbers& numbers, const Image& to, const Options& options = {}) {
        return convert({"gray", width, static_cast<int>(numbers.size()) / width}, {numbers}, to, options)[0];
    }

    static Numbers blue_chroma(const Image& from, const Numbers& numbers, const Image& to, const Options& options) {
        return convert(from, {{100}, numbers, {128}}, to, options)[1];
    }

    static void expect_within_bound(const Numbers& got, const Numbers& exact) {
        ASSERT_EQ(got.size(), exact.size());
        for (size_t at = 0; at < got.size(); ++at) EXPECT_NEAR(got[at], exact[at], 0.75) << "at " << at;
    }
};

TEST_P(GeometryValues, Filters) {
    const Numbers ramp{0, 70, 140, 210};
    const Image two{"gray", 2, 1};
    EXPECT_EQ(gray(4, ramp, two, {.filter = Filter::nearest}), (Numbers{70, 210}));
    EXPECT_EQ(gray(4, ramp, two, {.filter = Filter::bilinear}), (Numbers{50, 160}));
    EXPECT_EQ(gray(4, ramp, two, {.filter = Filter::bilinear, .no_antialias = true}), (Numbers{35, 175}));
    expect_within_bound(gray(4, ramp, two, {.filter = Filter::lanczos}), {37.67, 172.33});
    EXPECT_EQ(gray(4, ramp, two, {.crop = {0.5, 0, 2, 1}, .filter = Filter::bilinear}), (Numbers{35, 105}));
    expect_within_bound(gray(2, {100, 200}, {"gray", 4, 1}), {91.18, 120.71, 179.29, 208.82});
}

TEST_P(GeometryValues, TurnsAndFits) {
    EXPECT_EQ(gray(2, {1, 2, 3, 4}, {"gray"}, {.mirror = true, .rotate = 90}), (Numbers{4, 2, 3, 1}));
    EXPECT_EQ(gray(1, {9}, {"gray", 4, 1}, {.fit = Fit::contain}), (Numbers{0, 9, 0, 0}));
}

TEST_P(GeometryValues, Chroma) {
    const Image four{"yuv422p", 4, 1};
    EXPECT_EQ(blue_chroma(four, {40, 200}, {"yuv422p", 8, 1}, {.filter = Filter::bilinear}),
              (Numbers{40, 100, 180, 200}));
    EXPECT_EQ(blue_chroma(four, {40, 200}, {"yuv422p"}, {.crop = {1, 0, 2, 1}}), (Numbers{120}));
    EXPECT_EQ(blue_chroma(four, {40, 200}, {"yuv444p"}, {.mirror = true}), (Numbers{200, 200, 120, 40}));
    EXPECT_EQ(blue_chroma({"yuv422p", 2, 1}, {40}, {"yuv422p", 6, 1}, {.place = {1, 0, 2, 1}}), (Numbers{40, 40, 128}));
}

TEST_P(GeometryValues, Fields) {
    const Numbers rows{0, 200, 80, 120};
    EXPECT_EQ(gray(1, rows, {"gray", 1, 2}, {.interlaced = true, .filter = Filter::area}), (Numbers{30, 150}));
    EXPECT_EQ(gray(1, rows, {"gray"}, {.field = SourceField::bottom}), (Numbers{200, 200, 160, 120}));
    const Options flip{.flip = true, .interlaced = true};
    EXPECT_EQ(blue_chroma({"yuv420p", 2, 6}, {200, 50, 200}, {"yuv422p"}, flip), (Numbers{50, 200, 50, 200, 50, 200}));
    // With 4 n + 1 rows, the flipped sites lie a row from the destination's.
    EXPECT_EQ(blue_chroma({"yuv440p", 1, 5}, {40, 99, 200}, {"yuv420p"}, flip), (Numbers{160, 99, 40}));
}

TEST_P(GeometryValues, ColourIsWeightedByAlpha) {
    const Samples two{{200, 40}, {200, 40}, {200, 40}, {255, 85}};
    const auto averaged = [&](const char* to, bool plainly) {
        return convert({"gbrap", 2, 1}, two, {to, 1, 1}, {.filter = Filter::area, .no_alpha_weighting = plainly});
    };
    EXPECT_EQ(averaged("gbrap", false), (Samples{{160}, {160}, {160}, {170}}));
    if (on_gpu()) return;
    EXPECT_EQ(averaged("gbrap", true), (Samples{{120}, {120}, {120}, {170}}));
    EXPECT_EQ(averaged("gbrp", false), (Samples{{120}, {120}, {120}}));
}

TEST_P(GeometryValues, AlphaWeightsColourEvenWhereItsOwnScaleIsZero) {
    const Options options{.scale = {255, 255, 255, 0}, .filter = Filter::area};
    expect_within_bound(convert({"rgba", 2, 1}, {{200, 40}, {0}, {0}, {255, 85}}, {"rgbaf32le", 1, 1}, options)[0],
                        {160});
}

TEST_P(GeometryValues, OpaqueStaysExactlyOpaque) {
    for (const auto& [format, opaque, width, filter] : {std::tuple{"rgbaf32le", 1.0, 23, Filter::bicubic},
                                                        {"rgba", 255.0, 37, Filter::bilinear},
                                                        {"rgba64le", 65535.0, 91, Filter::lanczos}}) {
        const Numbers alpha =
            convert({format, 50, 40}, {{1}, {1}, {1}, {opaque}}, {"rgbaf32le", width, 77}, {.filter = filter})[3];
        EXPECT_EQ(std::ranges::count(alpha, 1.0), width * 77) << format;
    }
}

TEST_P(GeometryValues, AGrayBorderTakesTheGivenMatrix) {
    const Options green{.fit = Fit::contain, .border = Colour{0, 1, 0}};
    EXPECT_EQ(gray(1, {9}, {"gray", 2, 1, Matrix::bt601}, green), (Numbers{9, 150}));
}

// Devices differ in whether they keep denormals, and in the sign of a sum of zeros.
TEST_P(GeometryValues, TinyFloatsBecomeZero) {
    const TestFrame source = frame_of({"grayf32le", 4, 1}, {{-1e-40, -1e-30, -0.0, -0.0}});
    EXPECT_EQ(convert(source, {"grayf32le", 3, 1}).bytes(), Bytes(12, 0));
}

PIXMILL_ON_EVERY_ENGINE(GeometryValues);

}  // namespace
}  // namespace pixmill::test
