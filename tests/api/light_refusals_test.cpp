// An impossible conversion of light is refused with its cause.
#include "api/refusals.hpp"

namespace pixmill::test {
namespace {

using Curve = TransferCurve;

constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();

Image tagged(const char* format, Curve transfer = {}, float peak = 0, ColourPrimaries primaries = {}) {
    return {.format = format, .width = 4, .height = 4, .transfer = transfer, .primaries = primaries, .peak = peak};
}

ColourLut identity() { return parse_cube_lut("LUT_1D_SIZE 2\n0 0 0\n1 1 1"); }

void expect_refused(const Image& from, const Image& to, const Options& options, Words words) {
    expect_thrown([&] { const Converter converter(from, to, options); }, words);
    expect_thrown([&] { Converter::for_boxes(from, to, options); }, words);
}

TEST(Light, PeaksAndWhiteLieFrom48To10000) {
    const Image plain = tagged("nv12");
    for (const float nits : {47.9F, 10001.0F, -203.0F, 1.0F, kFloatNan, kFloatInfinity}) {
        expect_refused(tagged("nv12", {}, nits), plain, {}, {"peak of the source", "48 to 10000"});
        expect_refused(plain, tagged("nv12", {}, nits), {}, {"peak of the destination", "48 to 10000"});
        expect_refused(plain, plain, {.white = nits}, {"white", "48 to 10000"});
    }
}

TEST(Light, HlgsPeakLiesFrom400To4000) {
    const Image pq = tagged("p010le", Curve::pq);
    for (const float nits : {399.0F, 4001.0F}) {
        const Image hlg = tagged("p010le", Curve::hlg, nits);
        expect_refused(hlg, pq, {}, {"source's peak", "hlg", "400 to 4000"});
        expect_refused(hlg, tagged("p010le"), {}, {"source's peak", "hlg", "400 to 4000"});
        expect_refused(pq, hlg, {}, {"destination's peak", "hlg", "400 to 4000"});
        expect_refused(pq, tagged("p010le", Curve::pq, nits), {.lut_transfer = Curve::hlg, .lut = identity()},
                       {"peak", "hlg", "400 to 4000"});
    }
}

TEST(Light, FloatsNeedATransferBeforeAnyOtherTag) {
    for (const char* format : {"rgbf32le", "rgbaf16le", "grayf32le"}) {
        const auto expect_untagged = [&](const Image& from, const Image& to, const Options& options = {}) {
            expect_refused(from, to, options, {format, "no default transfer", "name the source's transfer"});
        };
        const Image plain = tagged("rgb24");
        expect_untagged(tagged(format), tagged("rgb24", Curve::srgb));
        expect_untagged(tagged(format), tagged("rgb24", {}, 100));
        expect_untagged(tagged(format), tagged("rgb24", {}, 0, ColourPrimaries::bt2020));
        expect_untagged(tagged(format), tagged("xyz12le"));
        expect_untagged(tagged(format, {}, 1000), plain);
        expect_untagged(tagged(format, {}, 0, ColourPrimaries::ap1), plain);
        expect_untagged(tagged(format), plain, {.lut_transfer = Curve::pq, .lut = identity()});
    }
}

TEST(Light, ALutsTagsNeedALut) {
    const Image plain = tagged("nv12");
    expect_refused(plain, plain, {.lut_transfer = Curve::pq}, {"no LUT"});
    expect_refused(plain, plain, {.lut_primaries = ColourPrimaries::ap1}, {"no LUT"});
}

TEST(Light, ABackgroundIsOpaqueAndFinite) {
    const Image rgba = tagged("rgba");
    expect_refused(rgba, rgba, {.background = Colour{1, 1, 1, 0.5}}, {"background", "0.5", "opaque"});
    for (const float bad : {kFloatNan, kFloatInfinity, 1e6F})
        expect_refused(rgba, rgba, {.background = Colour{0, bad, 0}}, {"background", "65504"});
}

TEST(Light, TheSourcesScaleBiasAndClipNeedRgbOrGrayAndFiniteValues) {
    const Image rgb = tagged("rgb24");
    for (const Options& options :
         {Options{.in_scale = {2, 1, 1, 1}}, Options{.in_bias = {0, 0, 0.5, 0}}, Options{.in_clip = true}})
        expect_refused(tagged("nv12"), rgb, options, {"RGB, gray or Bayer", "nv12"});
    for (const float bad : {kFloatNan, kFloatInfinity, 1e13F, -1e-13F}) {
        expect_refused(rgb, rgb, {.in_scale = {1, bad, 1, 1}}, {"source's scale"});
        expect_refused(rgb, rgb, {.in_bias = {0, 0, 0, bad}}, {"source's bias"});
    }
}

TEST(Light, ATagIsOneOfItsValues) {
    for (const int32_t bad : {-1, 10, kLargest}) {
        expect_not_created([&](Creation& call) { call.from.transfer = bad; }, kInvalid, {"transfer"});
        expect_not_created([&](Creation& call) { call.to.transfer = bad; }, kInvalid, {"transfer"});
        expect_not_created([&](Creation& call) { call.from.primaries = bad; }, kInvalid, {"primaries"});
        expect_not_created([&](Creation& call) { call.to.primaries = bad; }, kInvalid, {"primaries"});
        expect_not_created([&](Creation& call) { call.from.alpha = bad; }, kInvalid, {"alpha"});
        expect_not_created([&](Creation& call) { call.to.alpha = bad; }, kInvalid, {"alpha"});
        expect_not_created([&](Creation& call) { call.options.tone_map = bad; }, kInvalid, {"tone_map"});
        expect_not_created([&](Creation& call) { call.options.lut_transfer = bad; }, kInvalid, {"lut_transfer"});
        expect_not_created([&](Creation& call) { call.options.lut_primaries = bad; }, kInvalid, {"lut_primaries"});
    }
}

TEST(Light, SubsampledChromaIsNotConvertedInPlace) {
    const Image from = tagged("p010le", Curve::pq);
    const Converter converter(from, tagged("p010le", Curve::bt709));
    std::vector<uint8_t> bytes(frame_bytes(from), 7);
    EXPECT_EQ(converter.info().in_place, 0);
    expect_thrown([&] { converter(bytes, bytes); }, {"in place"});
    EXPECT_EQ(bytes, std::vector<uint8_t>(bytes.size(), 7));
}

}  // namespace
}  // namespace pixmill::test
