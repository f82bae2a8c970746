// Every format, one row each.
#include <algorithm>
#include <vector>

#include "format/format.hpp"
#include "format/notation.hpp"

namespace pixmill {
namespace {

using notation::BitWords;
using notation::Row;
using notation::Sampling;
using notation::Word;

constexpr Sampling k444{1, 1};
constexpr Sampling k422{2, 1};
constexpr Sampling k420{2, 2};
constexpr Sampling k440{1, 2};
constexpr Sampling k411{4, 1};
constexpr Sampling k410{4, 4};

constexpr Word kByte{.bytes = 1, .depth = 8};
constexpr Word kLe16{.bytes = 2, .depth = 16};
constexpr Word kBe16{.bytes = 2, .depth = 16, .big_endian = true};
constexpr Word kPremiere16{.bytes = 2, .depth = 16, .sample = Sample::premiere_16u};
constexpr Word kHalf{.bytes = 2, .depth = 16, .sample = Sample::half};
constexpr Word kFloat{.bytes = 4, .depth = 32, .sample = Sample::float32};
constexpr BitWords kBe32{.bytes = 4, .big_endian = true};

// A sample in the low or the high bits of a little-endian 16-bit word.
constexpr Word low(int depth) { return {.bytes = 2, .depth = depth}; }
constexpr Word high(int depth) { return {.bytes = 2, .depth = depth, .shift = 16 - depth}; }

constexpr auto words = Row::words;
constexpr Row bits(std::string_view name, Sampling sampling, BitWords word, std::string_view fields, int repeats = 1) {
    return Row::bits(name, sampling, word, fields, repeats);
}

constexpr auto kRows = std::to_array<Row>({
    // Planar YUV
    words("yuv410p", k410, kByte, "Y|U|V"),
    words("yuv411p", k411, kByte, "Y|U|V"),
    words("yuv420p", k420, kByte, "Y|U|V"),
    words("yuv422p", k422, kByte, "Y|U|V"),
    words("yuv440p", k440, kByte, "Y|U|V"),
    words("yuv444p", k444, kByte, "Y|U|V"),
    words("yv12", k420, kByte, "Y|V|U"),
    words("yuv420p9le", k420, low(9), "Y|U|V"),
    words("yuv422p9le", k422, low(9), "Y|U|V"),
    words("yuv444p9le", k444, low(9), "Y|U|V"),
    words("yuv420p10le", k420, low(10), "Y|U|V"),
    words("yuv422p10le", k422, low(10), "Y|U|V"),
    words("yuv440p10le", k440, low(10), "Y|U|V"),
    words("yuv444p10le", k444, low(10), "Y|U|V"),
    words("yuv420p12le", k420, low(12), "Y|U|V"),
    words("yuv422p12le", k422, low(12), "Y|U|V"),
    words("yuv440p12le", k440, low(12), "Y|U|V"),
    words("yuv444p12le", k444, low(12), "Y|U|V"),
    words("yuv420p14le", k420, low(14), "Y|U|V"),
    words("yuv422p14le", k422, low(14), "Y|U|V"),
    words("yuv444p14le", k444, low(14), "Y|U|V"),
    words("yuv420p16le", k420, kLe16, "Y|U|V"),
    words("yuv422p16le", k422, kLe16, "Y|U|V"),
    words("yuv444p16le", k444, kLe16, "Y|U|V"),
    words("yuv444p10msble", k444, high(10), "Y|U|V"),
    words("yuv444p12msble", k444, high(12), "Y|U|V"),
    words("yuv444pf32le", k444, kFloat, "Y|U|V"),
    words("yuva420p", k420, kByte, "Y|U|V|A"),
    words("yuva422p", k422, kByte, "Y|U|V|A"),
    words("yuva444p", k444, kByte, "Y|U|V|A"),
    words("yuva420p10le", k420, low(10), "Y|U|V|A"),
    words("yuva422p10le", k422, low(10), "Y|U|V|A"),
    words("yuva444p10le", k444, low(10), "Y|U|V|A"),
    words("yuva422p12le", k422, low(12), "Y|U|V|A"),
    words("yuva444p12le", k444, low(12), "Y|U|V|A"),
    words("yuva420p16le", k420, kLe16, "Y|U|V|A"),
    words("yuva422p16le", k422, kLe16, "Y|U|V|A"),
    words("yuva444p16le", k444, kLe16, "Y|U|V|A"),
    words("yuva444pf32le", k444, kFloat, "Y|U|V|A"),

    // Semi-planar YUV
    words("nv12", k420, kByte, "Y|UV"),
    words("nv21", k420, kByte, "Y|VU"),
    words("nv16", k422, kByte, "Y|UV"),
    words("nv61", k422, kByte, "Y|VU"),
    words("nv24", k444, kByte, "Y|UV"),
    words("nv42", k444, kByte, "Y|VU"),
    words("p010le", k420, high(10), "Y|UV"),
    words("p012le", k420, high(12), "Y|UV"),
    words("p016le", k420, kLe16, "Y|UV"),
    words("p210le", k422, high(10), "Y|UV"),
    words("p212le", k422, high(12), "Y|UV"),
    words("p216le", k422, kLe16, "Y|UV"),
    words("p410le", k444, high(10), "Y|UV"),
    words("p412le", k444, high(12), "Y|UV"),
    words("p416le", k444, kLe16, "Y|UV"),
    words("pa16", k422, kLe16, "Y|UV|A"),

    // Packed 4:2:2
    words("uyvy422", k422, kByte, "UYVY"),
    words("yuyv422", k422, kByte, "YUYV"),
    words("yvyu422", k422, kByte, "YVYU"),
    words("vyuy422", k422, kByte, "VYUY"),
    words("y210le", k422, high(10), "YUYV"),
    words("y212le", k422, high(12), "YUYV"),
    words("y216le", k422, kLe16, "YUYV"),
    words("v216", k422, kLe16, "UYVY"),
    bits("v210", k422, {4}, "U10 Y10 V10 _2 Y10 U10 Y10 _2 V10 Y10 U10 _2 Y10 V10 Y10 _2").stride_multiple(128),

    // Packed 4:4:4 YUV
    words("ayuv", k444, kByte, "AYUV"),
    words("vuya", k444, kByte, "VUYA"),
    words("vuyx", k444, kByte, "VUYX"),
    words("uyva", k444, kByte, "UYVA"),
    words("vyu444", k444, kByte, "VYU"),
    words("yuv24", k444, kByte, "YUV"),
    words("iyu2", k444, kByte, "UYV"),
    bits("v30xle", k444, {4}, "_2 U10 Y10 V10"),
    bits("xv30le", k444, {4}, "U10 Y10 V10 X2"),
    bits("y410", k444, {4}, "U10 Y10 V10 A2"),
    words("xv36le", k444, high(12), "UYVX"),
    words("y412", k444, high(12), "UYVA"),
    words("xv48le", k444, kLe16, "UYVX"),
    words("y416", k444, kLe16, "UYVA"),
    words("ayuv64le", k444, kLe16, "AYUV"),
    words("ayuv64be", k444, kBe16, "AYUV"),
    words("vuyaf32le", k444, kFloat, "VUYA"),

    // Packed RGB
    words("rgb24", k444, kByte, "RGB"),
    words("bgr24", k444, kByte, "BGR"),
    words("rgba", k444, kByte, "RGBA"),
    words("bgra", k444, kByte, "BGRA"),
    words("argb", k444, kByte, "ARGB"),
    words("abgr", k444, kByte, "ABGR"),
    words("rgb0", k444, kByte, "RGBX"),
    words("bgr0", k444, kByte, "BGRX"),
    words("0rgb", k444, kByte, "XRGB"),
    words("0bgr", k444, kByte, "XBGR"),
    bits("rgb565le", k444, {2}, "B5 G6 R5"),
    words("rgb48le", k444, kLe16, "RGB"),
    words("rgb48be", k444, kBe16, "RGB"),
    words("bgr48le", k444, kLe16, "BGR"),
    words("bgr48be", k444, kBe16, "BGR"),
    words("rgba64le", k444, kLe16, "RGBA"),
    words("rgba64be", k444, kBe16, "RGBA"),
    words("bgra64le", k444, kLe16, "BGRA"),
    words("bgra64be", k444, kBe16, "BGRA"),
    words("b64a", k444, kBe16, "ARGB"),
    words("rgb12msble", k444, high(12), "RGB"),
    bits("r210", k444, kBe32, "B10 G10 R10 _2").stride_multiple(256).implies(Range::limited),
    bits("r10k", k444, kBe32, "_2 B10 G10 R10"),
    bits("r10b", k444, kBe32, "_2 B10 G10 R10").stride_multiple(256).implies(Range::limited),
    bits("r10l", k444, {4}, "_2 B10 G10 R10").stride_multiple(256).implies(Range::limited),
    bits("x2rgb10le", k444, {4}, "B10 G10 R10 X2"),
    bits("x2bgr10le", k444, {4}, "R10 G10 B10 X2"),
    bits("r12l", k444, {4}, "R12 G12 B12", 8),
    bits("r12b", k444, kBe32, "R12 G12 B12", 8),
    bits("r12aja", k444, {.bytes = 3, .big_endian = true, .from_top = true}, "R12 G12 B12", 8),
    words("rgbf16le", k444, kHalf, "RGB"),
    words("rgbf32le", k444, kFloat, "RGB"),
    words("rgbaf16le", k444, kHalf, "RGBA"),
    words("rgbaf32le", k444, kFloat, "RGBA"),

    // Planar RGB
    words("gbrp", k444, kByte, "G|B|R"),
    words("gbrp10le", k444, low(10), "G|B|R"),
    words("gbrp12le", k444, low(12), "G|B|R"),
    words("gbrp16le", k444, kLe16, "G|B|R"),
    words("gbrpf16le", k444, kHalf, "G|B|R"),
    words("gbrpf32le", k444, kFloat, "G|B|R"),
    words("gbrap", k444, kByte, "G|B|R|A"),
    words("gbrap10le", k444, low(10), "G|B|R|A"),
    words("gbrap12le", k444, low(12), "G|B|R|A"),
    words("gbrap16le", k444, kLe16, "G|B|R|A"),
    words("gbrapf16le", k444, kHalf, "G|B|R|A"),
    words("gbrapf32le", k444, kFloat, "G|B|R|A"),
    words("gbrp10msble", k444, high(10), "G|B|R"),
    words("gbrp12msble", k444, high(12), "G|B|R"),
    words("bgrp", k444, kByte, "B|G|R"),
    words("rgbp", k444, kByte, "R|G|B"),
    words("rgbp10le", k444, low(10), "R|G|B"),
    words("rgbp12le", k444, low(12), "R|G|B"),
    words("rgbp16le", k444, kLe16, "R|G|B"),
    words("rgbpf16le", k444, kHalf, "R|G|B"),
    words("rgbpf32le", k444, kFloat, "R|G|B"),
    words("rgbap", k444, kByte, "R|G|B|A"),
    words("rgbapf16le", k444, kHalf, "R|G|B|A"),
    words("rgbapf32le", k444, kFloat, "R|G|B|A"),

    // Gray
    words("gray", k444, kByte, "Y"),
    words("gray9le", k444, low(9), "Y"),
    words("gray10le", k444, low(10), "Y"),
    words("gray12le", k444, low(12), "Y"),
    words("gray14le", k444, low(14), "Y"),
    words("gray16le", k444, kLe16, "Y"),
    words("gray16be", k444, kBe16, "Y"),
    words("grayf32le", k444, kFloat, "Y"),

    // Adobe Premiere
    words("bgra_4444_8u", k444, kByte, "BGRA").bottom_up(),
    words("bgrx_4444_8u", k444, kByte, "BGRX").bottom_up(),
    words("argb_4444_8u", k444, kByte, "ARGB").bottom_up(),
    words("xrgb_4444_8u", k444, kByte, "XRGB").bottom_up(),
    words("bgra_4444_16u", k444, kPremiere16, "BGRA").bottom_up(),
    words("bgrx_4444_16u", k444, kPremiere16, "BGRX").bottom_up(),
    words("argb_4444_16u", k444, kPremiere16, "ARGB").bottom_up(),
    words("xrgb_4444_16u", k444, kPremiere16, "XRGB").bottom_up(),
    words("bgra_4444_32f", k444, kFloat, "BGRA").bottom_up(),
    words("bgrx_4444_32f", k444, kFloat, "BGRX").bottom_up(),
    words("argb_4444_32f", k444, kFloat, "ARGB").bottom_up(),
    words("xrgb_4444_32f", k444, kFloat, "XRGB").bottom_up(),
    words("vuya_4444_8u", k444, kByte, "VUYA").bottom_up().implies(Matrix::bt601).implies(Range::limited),
    words("vuya_4444_8u_709", k444, kByte, "VUYA").bottom_up().implies(Matrix::bt709).implies(Range::limited),
    words("vuyx_4444_8u", k444, kByte, "VUYX").bottom_up().implies(Matrix::bt601).implies(Range::limited),
    words("vuyx_4444_8u_709", k444, kByte, "VUYX").bottom_up().implies(Matrix::bt709).implies(Range::limited),
    words("vuya_4444_32f", k444, kFloat, "VUYA").bottom_up().implies(Matrix::bt601),
    words("vuya_4444_32f_709", k444, kFloat, "VUYA").bottom_up().implies(Matrix::bt709),
    words("vuyx_4444_32f", k444, kFloat, "VUYX").bottom_up().implies(Matrix::bt601),
    words("vuyx_4444_32f_709", k444, kFloat, "VUYX").bottom_up().implies(Matrix::bt709),
});

// Planar YUV and FFmpeg's planar RGB in 16-bit words also exist with the bytes swapped, as "...be".
bool has_big_endian_twin(const Format& format) {
    const bool planar = format.name().starts_with("yuv") || format.name().starts_with("gbr");
    return planar && format.sample == Sample::integer && format.planes[0].word_bytes == 2 &&
           format.components[0].bit_offsets[0] == 0;
}

Format big_endian_twin(Format format) {
    format.name_text[format.name().size() - 2] = 'b';
    for (Plane& plane : format.planes) plane.big_endian = true;
    return format;
}

}  // namespace

std::span<const Format> all_formats() {
    // Never freed: converters may outlive static destructors.
    static const auto* const formats = [] {
        auto* all = new std::vector<Format>;
        all->reserve(2 * kRows.size());
        for (const Row& row : kRows) {
            all->push_back(row.format());
            if (has_big_endian_twin(row.format())) all->push_back(big_endian_twin(row.format()));
        }
        return all;
    }();
    return *formats;
}

}  // namespace pixmill
