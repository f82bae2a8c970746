// Conversions of light whose right values are known.
#include "conversion/engines.hpp"

namespace pixmill::test {
namespace {

using Numbers = std::vector<double>;
using Curve = TransferCurve;

Image pixel(const char* format, Curve transfer = {}, ColourPrimaries primaries = {}, float peak = 0) {
    return {.format = format, .width = 1, .height = 1, .transfer = transfer, .primaries = primaries, .peak = peak};
}

Image video(Curve transfer, ColourPrimaries primaries = {}, float peak = 0) {
    return pixel("yuv444p10le", transfer, primaries, peak);
}

Image with_alpha(const char* format, AlphaMode alpha) {
    return {.format = format, .width = 1, .height = 1, .alpha = alpha};
}

Numbers grey(double luma) { return {luma, 512, 512}; }

class LightValues : public EngineTest {
protected:
    static Numbers one(const Image& from, const Numbers& numbers, const Image& to, const Options& options = {}) {
        Samples samples;
        for (const double number : numbers) samples.push_back({number});
        const TestFrame destination(to);
        Converter(from, to, options_on(GetParam(), options))(frame_of(from, samples).frame(), destination.frame());
        Numbers result;
        for (const Numbers& component : samples_of(destination)) result.push_back(component[0]);
        return result;
    }
};

TEST_P(LightValues, ReferenceWhiteIsTheSameInEveryTransfer) {
    for (const double value : one(video(Curve::pq), grey(573), pixel("rgbf32le", Curve::linear)))
        EXPECT_NEAR(value, 1.0035, 5e-5);
    EXPECT_EQ(one(video(Curve::hlg), grey(721), video(Curve::pq)), grey(573));
    EXPECT_EQ(one(video(Curve::hlg), grey(940), video(Curve::pq)), grey(723));
    EXPECT_EQ(one(video(Curve::bt709), grey(940), video(Curve::pq)), grey(573));
    EXPECT_EQ(one(video(Curve::bt709), grey(940), video(Curve::hlg)), grey(721));
}

TEST_P(LightValues, Hdr10ToSdr) {
    EXPECT_EQ(one(video(Curve::pq), grey(300), video(Curve::bt709)), grey(276));
    EXPECT_EQ(one(video(Curve::pq), grey(573), video(Curve::bt709)), grey(802));
    EXPECT_EQ(one(video(Curve::pq), grey(723), video(Curve::bt709)), grey(940));
    EXPECT_EQ(one(video(Curve::pq), {500, 450, 600}, video(Curve::bt709)), (Numbers{408, 420, 845}));
    EXPECT_EQ(one(video(Curve::pq, {}, 4000), grey(573), video(Curve::bt709)), grey(696));
    EXPECT_EQ(one(video(Curve::pq), grey(573), video(Curve::bt709), {.tone_map = ToneMapping::none}), grey(940));
}

TEST_P(LightValues, Primaries) {
    EXPECT_EQ(one(video({}), {250, 409, 960}, video({}, ColourPrimaries::bt2020)), (Numbers{458, 384, 739}));
    EXPECT_EQ(one(pixel("rgbf32le", Curve::scrgb), {1, 1, 1}, video(Curve::pq)), grey(490));
    EXPECT_EQ(one(pixel("rgbf32le", Curve::scrgb), {12.5, -0.5, 0}, video(Curve::pq)), (Numbers{479, 439, 649}));
}

TEST_P(LightValues, CinemaXyzIsNotAdapted) {
    for (const Image& to : {pixel("gbrp12le", Curve::st428), pixel("xyz12le"), pixel("xyz12be")}) {
        EXPECT_EQ(one(pixel("rgb24"), {255, 255, 255}, to), (Numbers{3883, 3960, 4092}));
        EXPECT_EQ(one(pixel("rgb24", Curve::gamma26), {255, 255, 255}, to), (Numbers{3794, 3960, 3890}));
    }
    EXPECT_EQ(one(pixel("xyz12le"), {3883, 3960, 4092}, pixel("rgb24")), (Numbers{255, 255, 255}));
}

TEST_P(LightValues, ALutIsTetrahedral) {
    const Options options{
        .lut = parse_cube_lut("LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n")};
    EXPECT_EQ(one(pixel("rgb24"), {200, 100, 50}, pixel("rgb24"), options), (Numbers{50, 50, 50}));
}

TEST_P(LightValues, Alpha) {
    const Image premultiplied = with_alpha("rgba", AlphaMode::premultiplied);
    const Image straight = with_alpha("rgba", AlphaMode::straight);
    const Options on_white{.background = Colour{1, 1, 1}};
    EXPECT_EQ(one(premultiplied, {100, 50, 0, 128}, straight), (Numbers{199, 100, 0, 128}));
    EXPECT_EQ(one(straight, {255, 100, 0, 128}, pixel("rgb24"), on_white), (Numbers{255, 177, 127}));
    EXPECT_EQ(one(premultiplied, {100, 50, 0, 0}, straight), (Numbers{0, 0, 0, 0}));
    EXPECT_EQ(one(straight, {199, 100, 0, 128}, premultiplied), (Numbers{100, 50, 0, 128}));
    EXPECT_EQ(one(premultiplied, {128, 50, 0, 128}, straight, on_white), (Numbers{255, 177, 127, 255}));
}

TEST_P(LightValues, ABackgroundOrBorderInHdrIsSrgbAndAFillIsNot) {
    const Image clear = pixel("yuva444p10le", Curve::pq);
    EXPECT_EQ(one(clear, {900, 400, 400, 0}, video({}), {.background = Colour{1, 1, 1}}), grey(573));
    EXPECT_EQ(one(clear, {900, 400, 400, 0}, video(Curve::bt709), {.background = Colour{0.5, 0.5, 0.5}}), grey(502));
    const Options bordered{.fit = Fit::contain, .border = Colour{1, 1, 1}};
    EXPECT_EQ(convert(video(Curve::pq), {{300}, {512}, {512}}, {"yuv444p10le", 2, 1}, bordered)[0],
              (Numbers{300, 573}));
    const TestFrame filled(video(Curve::pq));
    fill(filled.image(), filled.frame(), {1, 1, 1}, options_on(GetParam(), {}));
    EXPECT_EQ(filled.number(0, 0, 0), 940);
}

TEST_P(LightValues, ABackgroundIsToneMappedAsAPictureOfItsColourIs) {
    const Image dim = video(Curve::pq, {}, 100);
    const Options options{.background = Colour{0.8F, 0.6F, 0.2F}};
    EXPECT_EQ(one(pixel("rgba"), {0, 0, 0, 0}, dim, options), one(pixel("rgba"), {204, 153, 51, 255}, dim, options));
}

TEST_P(LightValues, Ycgco) {
    Image ycgco = pixel("yuv444p10le");
    ycgco.matrix = Matrix::ycgco;
    EXPECT_EQ(one(pixel("rgb24"), {255, 0, 0}, ycgco), (Numbers{283, 293, 950}));
    EXPECT_EQ(one(ycgco, {502, 950, 512}, pixel("rgb24")), (Numbers{0, 255, 0}));
}

TEST_P(LightValues, TheSourceIsScaledBiasedAndThenClipped) {
    Options options{.in_scale = {0.5, 2, -1, 1}, .in_bias = {0.5, 0, 0.25, 0}};
    EXPECT_EQ(one(pixel("rgbf32le"), {-0.5, 0.75, 1}, pixel("rgbf32le"), options), (Numbers{0.25, 1.5, -0.75}));
    options.in_clip = true;
    EXPECT_EQ(one(pixel("rgbf32le"), {-0.5, 0.75, 1}, pixel("rgbf32le"), options), (Numbers{0.25, 1, 0}));
    EXPECT_EQ(one(pixel("grayf32le"), {-0.5}, pixel("rgbf32le"), options), (Numbers{0.25, 0.25, 0.25}));
}

TEST_P(LightValues, GrayTakesTheGivenMatrixAfterALutTintsIt) {
    Image bt601 = pixel("gray");
    bt601.matrix = Matrix::bt601;
    const Options green{.lut = parse_cube_lut("LUT_1D_SIZE 2\n0 0 0\n0 1 0\n")};
    EXPECT_EQ(one(pixel("gray"), {255}, bt601, green), Numbers{150});
    EXPECT_EQ(one(pixel("gray"), {255}, pixel("gray"), green), Numbers{182});
}

// tests/gpu and tests/vulkan hold the GPUs to the reference's bytes.
INSTANTIATE_TEST_SUITE_P(On, LightValues, testing::ValuesIn(host_engines()),
                         [](const auto& instance) { return label(instance.param); });

}  // namespace
}  // namespace pixmill::test
