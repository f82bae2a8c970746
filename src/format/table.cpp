// Every format, one row each.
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

// A sample in the low or the high bits of a 16-bit word, which is little-endian unless the name says otherwise.
constexpr Word low(int depth) { return {.bytes = 2, .depth = depth}; }
constexpr Word low_be(int depth) { return {.bytes = 2, .depth = depth, .big_endian = true}; }
constexpr Word high(int depth) { return {.bytes = 2, .depth = depth, .shift = 16 - depth}; }

constexpr auto words = Row::words;
constexpr Row bits(std::string_view name, Sampling sampling, BitWords word, std::string_view fields, int repeats = 1) {
    return Row::bits(name, sampling, word, fields, repeats);
}

constexpr unsigned kBoth = kFFmpeg | kGStreamer;
constexpr std::string_view kNoAja = "never checked against AJA's software";
constexpr std::string_view kNoApple = "never checked against Apple's software";
constexpr std::string_view kNoDeckLink = "never checked against a DeckLink card or its driver";
constexpr std::string_view kNoMicrosoft = "never checked against Microsoft's software";
constexpr std::string_view kPremiere = "follows Adobe's guide and other plug-ins; never checked against Premiere";
constexpr std::string_view kFFmpegName = "follows FFmpeg's name for it; never checked against FFmpeg";
constexpr std::string_view kDefined = "defined by pixmill; never checked against another program";

constexpr LightTags kCinemaXyz{TransferCurve::st428, ColourPrimaries::xyz};

// clang-format off
constexpr auto kFormats = std::to_array<Format>({
    // Planar YUV
    words("yuv410p", k410, kByte, "Y|U|V").also("gst:YUV9 v4l:YUV410").checked(kBoth),
    words("yuv411p", k411, kByte, "Y|U|V").also("gst:Y41B v4l:YUV411P ffmpeg:yuvj411p/full").checked(kBoth),
    words("yuv420p", k420, kByte, "Y|U|V")
        .also("gst,ug,ndi,ms:I420 ms:IYUV v4l:YUV420 v4l:YU12 ffmpeg:yuvj420p/full qt:y420/limited "
              "qt:420YpCbCr8Planar/limited").checked(kBoth),
    words("yuv422p", k422, kByte, "Y|U|V")
        .also("gst:Y42B v4l:YUV422P v4l:422P ffmpeg:I422 ffmpeg:yuvj422p/full").checked(kBoth),
    words("yuv440p", k440, kByte, "Y|U|V").also("ffmpeg:yuvj440p/full").checked(kFFmpeg),
    words("yuv444p", k444, kByte, "Y|U|V").also("gst:Y444 ffmpeg:I444 ffmpeg:yuvj444p/full").checked(kBoth),
    words("yv12", k420, kByte, "Y|V|U").also("gst,ndi,ms:YV12 v4l:YVU420").checked(kGStreamer),
    words("yuv420p9le", k420, low(9), "Y|U|V").checked(kFFmpeg),
    words("yuv420p9be", k420, low_be(9), "Y|U|V").checked(kFFmpeg),
    words("yuv422p9le", k422, low(9), "Y|U|V").checked(kFFmpeg),
    words("yuv422p9be", k422, low_be(9), "Y|U|V").checked(kFFmpeg),
    words("yuv444p9le", k444, low(9), "Y|U|V").checked(kFFmpeg),
    words("yuv444p9be", k444, low_be(9), "Y|U|V").checked(kFFmpeg),
    words("yuv420p10le", k420, low(10), "Y|U|V").also("gst:I420_10LE").checked(kBoth),
    words("yuv420p10be", k420, low_be(10), "Y|U|V").also("gst:I420_10BE").checked(kBoth),
    words("yuv422p10le", k422, low(10), "Y|U|V").also("gst:I422_10LE").checked(kBoth),
    words("yuv422p10be", k422, low_be(10), "Y|U|V").also("gst:I422_10BE").checked(kBoth),
    words("yuv440p10le", k440, low(10), "Y|U|V").checked(kFFmpeg),
    words("yuv440p10be", k440, low_be(10), "Y|U|V").checked(kFFmpeg),
    words("yuv444p10le", k444, low(10), "Y|U|V").also("gst:Y444_10LE").checked(kBoth),
    words("yuv444p10be", k444, low_be(10), "Y|U|V").also("gst:Y444_10BE").checked(kBoth),
    words("yuv420p12le", k420, low(12), "Y|U|V").also("gst:I420_12LE").checked(kBoth),
    words("yuv420p12be", k420, low_be(12), "Y|U|V").also("gst:I420_12BE").checked(kBoth),
    words("yuv422p12le", k422, low(12), "Y|U|V").also("gst:I422_12LE").checked(kBoth),
    words("yuv422p12be", k422, low_be(12), "Y|U|V").also("gst:I422_12BE").checked(kBoth),
    words("yuv440p12le", k440, low(12), "Y|U|V").checked(kFFmpeg),
    words("yuv440p12be", k440, low_be(12), "Y|U|V").checked(kFFmpeg),
    words("yuv444p12le", k444, low(12), "Y|U|V").also("gst:Y444_12LE").checked(kBoth),
    words("yuv444p12be", k444, low_be(12), "Y|U|V").also("gst:Y444_12BE").checked(kBoth),
    words("yuv420p14le", k420, low(14), "Y|U|V").checked(kFFmpeg),
    words("yuv420p14be", k420, low_be(14), "Y|U|V").checked(kFFmpeg),
    words("yuv422p14le", k422, low(14), "Y|U|V").checked(kFFmpeg),
    words("yuv422p14be", k422, low_be(14), "Y|U|V").checked(kFFmpeg),
    words("yuv444p14le", k444, low(14), "Y|U|V").checked(kFFmpeg),
    words("yuv444p14be", k444, low_be(14), "Y|U|V").checked(kFFmpeg),
    words("yuv420p16le", k420, kLe16, "Y|U|V").checked(kFFmpeg),
    words("yuv420p16be", k420, kBe16, "Y|U|V").checked(kFFmpeg),
    words("yuv422p16le", k422, kLe16, "Y|U|V").checked(kFFmpeg),
    words("yuv422p16be", k422, kBe16, "Y|U|V").checked(kFFmpeg),
    words("yuv444p16le", k444, kLe16, "Y|U|V").also("gst:Y444_16LE").checked(kBoth),
    words("yuv444p16be", k444, kBe16, "Y|U|V").also("gst:Y444_16BE").checked(kBoth),
    words("yuv444p10msble", k444, high(10), "Y|U|V").also("ffmpeg:yuv444p10msble").unchecked(kFFmpegName),
    words("yuv444p12msble", k444, high(12), "Y|U|V").also("ffmpeg:yuv444p12msble").unchecked(kFFmpegName),
    words("yuv444pf32le", k444, kFloat, "Y|U|V").unchecked(kDefined),
    words("yuva420p", k420, kByte, "Y|U|V|A").also("gst:A420").checked(kBoth),
    words("yuva422p", k422, kByte, "Y|U|V|A").checked(kFFmpeg),
    words("yuva444p", k444, kByte, "Y|U|V|A").checked(kFFmpeg),
    words("yuva420p10le", k420, low(10), "Y|U|V|A").also("gst:A420_10LE").checked(kBoth),
    words("yuva420p10be", k420, low_be(10), "Y|U|V|A").also("gst:A420_10BE").checked(kBoth),
    words("yuva422p10le", k422, low(10), "Y|U|V|A").also("gst:A422_10LE").checked(kBoth),
    words("yuva422p10be", k422, low_be(10), "Y|U|V|A").also("gst:A422_10BE").checked(kBoth),
    words("yuva444p10le", k444, low(10), "Y|U|V|A").also("gst:A444_10LE").checked(kBoth),
    words("yuva444p10be", k444, low_be(10), "Y|U|V|A").also("gst:A444_10BE").checked(kBoth),
    words("yuva422p12le", k422, low(12), "Y|U|V|A").checked(kFFmpeg),
    words("yuva422p12be", k422, low_be(12), "Y|U|V|A").checked(kFFmpeg),
    words("yuva444p12le", k444, low(12), "Y|U|V|A").checked(kFFmpeg),
    words("yuva444p12be", k444, low_be(12), "Y|U|V|A").checked(kFFmpeg),
    words("yuva420p16le", k420, kLe16, "Y|U|V|A").checked(kFFmpeg),
    words("yuva420p16be", k420, kBe16, "Y|U|V|A").checked(kFFmpeg),
    words("yuva422p16le", k422, kLe16, "Y|U|V|A").checked(kFFmpeg),
    words("yuva422p16be", k422, kBe16, "Y|U|V|A").checked(kFFmpeg),
    words("yuva444p16le", k444, kLe16, "Y|U|V|A").checked(kFFmpeg),
    words("yuva444p16be", k444, kBe16, "Y|U|V|A").checked(kFFmpeg),
    words("yuva444pf32le", k444, kFloat, "Y|U|V|A").unchecked(kDefined),

    // Semi-planar YUV
    words("nv12", k420, kByte, "Y|UV")
        .also("gst,v4l,ms,ndi,drm:NV12 qt:420v/limited qt:420f/full qt:420YpCbCr8BiPlanarVideoRange/limited "
              "qt:420YpCbCr8BiPlanarFullRange/full").checked(kBoth),
    words("nv21", k420, kByte, "Y|VU").also("gst,v4l,drm:NV21").checked(kBoth),
    words("nv16", k422, kByte, "Y|UV").also("gst,v4l,drm:NV16 qt:422v/limited qt:422f/full").checked(kBoth),
    words("nv61", k422, kByte, "Y|VU").also("gst,v4l,drm:NV61").checked(kGStreamer),
    words("nv24", k444, kByte, "Y|UV").also("gst,v4l,drm:NV24 qt:444v/limited qt:444f/full").checked(kBoth),
    words("nv42", k444, kByte, "Y|VU").also("v4l,drm:NV42").checked(kFFmpeg),
    words("p010le", k420, high(10), "Y|UV")
        .also("ms,v4l,drm:P010 gst:P010_10LE qt:x420/limited qt:xf20/full qt:420YpCbCr10BiPlanarVideoRange/limited "
              "qt:420YpCbCr10BiPlanarFullRange/full").checked(kBoth),
    words("p012le", k420, high(12), "Y|UV").also("drm:P012 gst:P012_LE").checked(kBoth),
    words("p016le", k420, kLe16, "Y|UV").also("ms,drm:P016 gst:P016_LE").checked(kBoth),
    words("p210le", k422, high(10), "Y|UV").also("ms,drm:P210 qt:x422/limited qt:xf22/full").checked(kFFmpeg),
    words("p212le", k422, high(12), "Y|UV").checked(kFFmpeg),
    words("p216le", k422, kLe16, "Y|UV").also("ms,ndi:P216 qt:sv22/limited").checked(kFFmpeg),
    words("p410le", k444, high(10), "Y|UV").also("qt:x444/limited qt:xf44/full").checked(kFFmpeg),
    words("p412le", k444, high(12), "Y|UV").checked(kFFmpeg),
    words("p416le", k444, kLe16, "Y|UV").also("qt:sv44/limited").checked(kFFmpeg),
    words("pa16", k422, kLe16, "Y|UV|A")
        .also("ndi:PA16").unchecked("follows NDI's manual; never checked against NDI's software"),

    // Packed 4:2:2
    words("uyvy422", k422, kByte, "UYVY")
        .also("gst,ug,v4l,ndi,ms,drm:UYVY qt,bmd,ug:2vuy/limited qt:422YpCbCr8/limited bmd:8BitYUV/limited "
              "aja:8BIT_YCBCR ug:yuv2 ug:HDYC/bt709 pr:UYVY_422_8u_601/bt601/limited "
              "pr:UYVY_422_8u_709/bt709/limited").checked(kBoth),
    words("yuyv422", k422, kByte, "YUYV")
        .also("gst,ms:YUY2 ug,v4l,drm:YUYV qt:yuvs/limited aja:8BIT_YCBCR_YUY2 pr:YUYV_422_8u_601/bt601/limited "
              "pr:YUYV_422_8u_709/bt709/limited").checked(kBoth),
    words("yvyu422", k422, kByte, "YVYU").also("gst,v4l,drm:YVYU").checked(kBoth),
    words("vyuy422", k422, kByte, "VYUY").also("gst,v4l,drm:VYUY").checked(kGStreamer),
    words("y210le", k422, high(10), "YUYV").also("ms,gst,drm:Y210").checked(kBoth),
    words("y212le", k422, high(12), "YUYV").also("drm:Y212 gst:Y212_LE").checked(kBoth),
    words("y216le", k422, kLe16, "YUYV").also("ms,ug,drm:Y216").checked(kFFmpeg),
    words("v216", k422, kLe16, "UYVY")
        .also("gst:v216 qt:v216/limited qt:422YpCbCr16/limited").checked(kGStreamer, kNoApple),
    bits("v210", k422, {4}, "U10 Y10 V10 _2 Y10 U10 Y10 _2 V10 Y10 U10 _2 Y10 V10 Y10 _2").stride_multiple(128)
        .also("gst,ug:v210 qt,bmd:v210/limited qt:422YpCbCr10/limited bmd:10BitYUV/limited aja:10BIT_YCBCR "
              "pr:V210_422_10u_601/bt601/limited pr:V210_422_10u_709/bt709/limited").checked(kBoth, kNoApple),

    // Packed 4:4:4 YUV
    words("ayuv", k444, kByte, "AYUV").lower_case_only().also("gst:AYUV v4l:AYUV32 qt:y408/limited").checked(kBoth),
    words("vuya", k444, kByte, "VUYA").also("ms,drm:AYUV gst,ug:VUYA v4l:VUYA32").checked(kBoth),
    words("vuyx", k444, kByte, "VUYX").also("v4l:VUYX32 drm:XYUV8888").checked(kFFmpeg),
    words("uyva", k444, kByte, "UYVA").lower_case_only().also("ffmpeg:v408 qt:v408/limited").checked(kFFmpeg),
    words("vyu444", k444, kByte, "VYU").also("ffmpeg:v308 qt:v308/limited").checked(kFFmpeg),
    words("yuv24", k444, kByte, "YUV").also("gst:v308 v4l:YUV24").checked(kGStreamer),
    words("iyu2", k444, kByte, "UYV").also("gst:IYU2").checked(kGStreamer),
    bits("v30xle", k444, {4}, "_2 U10 Y10 V10").also("ffmpeg:v410 qt:v410/limited").checked(kFFmpeg),
    bits("xv30le", k444, {4}, "U10 Y10 V10 X2").also("drm:XV30 drm:XVYU2101010 ffmpeg:Y410").checked(kFFmpeg),
    bits("y410", k444, {4}, "U10 Y10 V10 A2").also("ms,gst,drm:Y410").checked(kGStreamer, kNoMicrosoft),
    words("xv36le", k444, high(12), "UYVX").also("drm:XV36").checked(kFFmpeg),
    words("y412", k444, high(12), "UYVA").also("drm:Y412 gst:Y412_LE").checked(kGStreamer),
    words("xv48le", k444, kLe16, "UYVX").also("drm:XV48 ffmpeg:Y416").checked(kFFmpeg),
    words("y416", k444, kLe16, "UYVA").lower_case_only().also("ms,ug,drm:Y416").checked(kUltraGrid, kNoMicrosoft),
    words("ayuv64le", k444, kLe16, "AYUV")
        .also("gst:AYUV64 qt:y416/limited qt:4444AYpCbCr16/limited").checked(kBoth),
    words("ayuv64be", k444, kBe16, "AYUV").checked(kFFmpeg),
    words("vuyaf32le", k444, kFloat, "VUYA").unchecked(kDefined),

    // Packed RGB
    words("rgb24", k444, kByte, "RGB").also("gst,ug:RGB v4l:RGB24 drm:BGR888 qt:24RGB").checked(kBoth),
    words("bgr24", k444, kByte, "BGR").also("gst,ug:BGR v4l:BGR24 qt:24BG qt:24BGR drm:RGB888").checked(kBoth),
    words("rgba", k444, kByte, "RGBA").also("gst,ug,ndi:RGBA v4l:RGBA32 drm:ABGR8888 aja:ABGR").checked(kBoth),
    words("bgra", k444, kByte, "BGRA")
        .also("gst,ndi,qt,bmd:BGRA qt:32BGRA bmd:8BitBGRA v4l:ABGR32 drm:ARGB8888 aja:ARGB").checked(kBoth),
    words("argb", k444, kByte, "ARGB").also("gst:ARGB qt:32ARGB bmd:8BitARGB v4l:ARGB32 drm:BGRA8888").checked(kBoth),
    words("abgr", k444, kByte, "ABGR").also("gst:ABGR v4l:BGRA32 drm:RGBA8888").checked(kBoth),
    words("rgb0", k444, kByte, "RGBX").also("gst,ndi:RGBx v4l:RGBX32 drm:XBGR8888").checked(kBoth),
    words("bgr0", k444, kByte, "BGRX").also("gst,ndi:BGRx v4l:XBGR32 drm:XRGB8888").checked(kBoth),
    words("0rgb", k444, kByte, "XRGB").also("gst:xRGB v4l:XRGB32 drm:BGRX8888").checked(kBoth),
    words("0bgr", k444, kByte, "XBGR").also("gst:xBGR v4l:BGRX32 drm:RGBX8888").checked(kBoth),
    bits("rgb565le", k444, {2}, "B5 G6 R5").also("gst:RGB16 v4l,drm:RGB565 v4l:RGBP qt:L565").checked(kBoth),
    words("rgb48le", k444, kLe16, "RGB").also("ug:RG48 aja:48BIT_RGB v4l:RGB48 drm:BG48").checked(kFFmpeg | kUltraGrid),
    words("rgb48be", k444, kBe16, "RGB").also("qt:b48r qt:48RGB").checked(kFFmpeg),
    words("bgr48le", k444, kLe16, "BGR").also("v4l:BGR48 drm:RG48").checked(kFFmpeg),
    words("bgr48be", k444, kBe16, "BGR").checked(kFFmpeg),
    words("rgba64le", k444, kLe16, "RGBA").also("gst:RGBA64_LE").checked(kBoth),
    words("rgba64be", k444, kBe16, "RGBA").also("gst:RGBA64_BE").checked(kBoth),
    words("bgra64le", k444, kLe16, "BGRA").also("gst:BGRA64_LE").checked(kBoth),
    words("bgra64be", k444, kBe16, "BGRA").also("gst:BGRA64_BE").checked(kBoth),
    words("b64a", k444, kBe16, "ARGB").also("qt:b64a qt:64ARGB gst:ARGB64_BE").checked(kBoth, kNoApple),
    words("rgb12msble", k444, high(12), "RGB").unchecked(kDefined),
    words("xyz12le", k444, high(12), "RGB").implies(kCinemaXyz).also("ffmpeg:xyz12le").unchecked(kFFmpegName),
    words("xyz12be", k444, {2, 12, 4, true}, "RGB").implies(kCinemaXyz).also("ffmpeg:xyz12be")
        .unchecked(kFFmpegName),
    bits("r210", k444, kBe32, "B10 G10 R10 _2").stride_multiple(256).implies(Range::limited)
        .also("bmd:10BitRGB bmd:r210 ffmpeg:r210/full").checked(kBoth, kNoDeckLink),
    bits("r10k", k444, kBe32, "_2 B10 G10 R10").lower_case_only()
        .also("qt,aja:R10k aja:10BIT_DPX").checked(kFFmpeg | kGraphicsMagick, kNoAja),
    bits("r10b", k444, kBe32, "_2 B10 G10 R10").stride_multiple(256).implies(Range::limited)
        .also("bmd:10BitRGBX bmd:R10b ug:R10k/full").checked(kUltraGrid, kNoDeckLink),
    bits("r10l", k444, {4}, "_2 B10 G10 R10").stride_multiple(256).implies(Range::limited)
        .also("bmd:10BitRGBXLE bmd:R10l ffmpeg:avrp/full").checked(kFFmpeg | kGraphicsMagick, kNoDeckLink),
    bits("x2rgb10le", k444, {4}, "B10 G10 R10 X2").also("drm:XRGB2101010 gst:BGR10A2_LE").checked(kBoth),
    bits("x2rgb10be", k444, kBe32, "B10 G10 R10 _2").also("gst:r210").checked(kGStreamer),
    bits("x2bgr10le", k444, {4}, "R10 G10 B10 X2").also("drm:XBGR2101010 gst:RGB10A2_LE").checked(kBoth),
    bits("r12l", k444, {4}, "R12 G12 B12", 8)
        .also("bmd:12BitRGBLE bmd,ug:R12L").checked(kUltraGrid | kGraphicsMagick, kNoDeckLink),
    bits("r12b", k444, kBe32, "R12 G12 B12", 8).also("bmd:12BitRGB bmd:R12B").checked(kGraphicsMagick, kNoDeckLink),
    bits("r12aja", k444, {.bytes = 3, .big_endian = true, .from_top = true}, "R12 G12 B12", 8)
        .also("aja:12BIT_RGB_PACKED")
        .unchecked("follows UltraGrid's source code; never checked against AJA's software"),
    words("rgbf16le", k444, kHalf, "RGB").checked(kFFmpeg),
    words("rgbf32le", k444, kFloat, "RGB").checked(kFFmpeg),
    words("rgbaf16le", k444, kHalf, "RGBA").also("drm:ABGR16161616F").checked(kFFmpeg),
    words("rgbaf32le", k444, kFloat, "RGBA").checked(kFFmpeg),

    // Planar RGB
    words("gbrp", k444, kByte, "G|B|R").also("gst:GBR").checked(kBoth),
    words("gbrp10le", k444, low(10), "G|B|R").also("gst:GBR_10LE").checked(kBoth),
    words("gbrp10be", k444, low_be(10), "G|B|R").also("gst:GBR_10BE").checked(kBoth),
    words("gbrp12le", k444, low(12), "G|B|R").also("gst:GBR_12LE").checked(kBoth),
    words("gbrp12be", k444, low_be(12), "G|B|R").also("gst:GBR_12BE").checked(kBoth),
    words("gbrp16le", k444, kLe16, "G|B|R").checked(kFFmpeg),
    words("gbrp16be", k444, kBe16, "G|B|R").checked(kFFmpeg),
    words("gbrpf16le", k444, kHalf, "G|B|R").checked(kFFmpeg),
    words("gbrpf32le", k444, kFloat, "G|B|R").checked(kFFmpeg),
    words("gbrap", k444, kByte, "G|B|R|A").also("gst:GBRA").checked(kBoth),
    words("gbrap10le", k444, low(10), "G|B|R|A").also("gst:GBRA_10LE").checked(kBoth),
    words("gbrap10be", k444, low_be(10), "G|B|R|A").also("gst:GBRA_10BE").checked(kBoth),
    words("gbrap12le", k444, low(12), "G|B|R|A").also("gst:GBRA_12LE").checked(kBoth),
    words("gbrap12be", k444, low_be(12), "G|B|R|A").also("gst:GBRA_12BE").checked(kBoth),
    words("gbrap16le", k444, kLe16, "G|B|R|A").checked(kFFmpeg),
    words("gbrap16be", k444, kBe16, "G|B|R|A").checked(kFFmpeg),
    words("gbrapf16le", k444, kHalf, "G|B|R|A").checked(kFFmpeg),
    words("gbrapf32le", k444, kFloat, "G|B|R|A").checked(kFFmpeg),
    words("gbrp10msble", k444, high(10), "G|B|R").also("ffmpeg:gbrp10msble").unchecked(kFFmpegName),
    words("gbrp12msble", k444, high(12), "G|B|R").also("ffmpeg:gbrp12msble").unchecked(kFFmpegName),
    words("bgrp", k444, kByte, "B|G|R").lower_case_only().also("gst:BGRP").checked(kGStreamer),
    words("rgbp", k444, kByte, "R|G|B").lower_case_only().also("gst:RGBP").checked(kGStreamer),
    words("rgbp10le", k444, low(10), "R|G|B").unchecked(kDefined),
    words("rgbp12le", k444, low(12), "R|G|B").checked(kUltraGrid),
    words("rgbp16le", k444, kLe16, "R|G|B").checked(kGraphicsMagick),
    words("rgbpf16le", k444, kHalf, "R|G|B").unchecked(kDefined),
    words("rgbpf32le", k444, kFloat, "R|G|B").unchecked(kDefined),
    words("rgbap", k444, kByte, "R|G|B|A").checked(kGraphicsMagick),
    words("rgbapf16le", k444, kHalf, "R|G|B|A").unchecked(kDefined),
    words("rgbapf32le", k444, kFloat, "R|G|B|A").unchecked(kDefined),

    // Gray
    words("gray", k444, kByte, "Y").also("gst,ffmpeg:GRAY8 v4l:GREY ffmpeg:Y800 qt:L008").checked(kBoth),
    words("gray9le", k444, low(9), "Y").checked(kFFmpeg),
    words("gray10le", k444, low(10), "Y").also("v4l:Y10").checked(kFFmpeg),
    words("gray12le", k444, low(12), "Y").also("v4l:Y12").checked(kFFmpeg),
    words("gray14le", k444, low(14), "Y").checked(kFFmpeg),
    words("gray16le", k444, kLe16, "Y").also("gst:GRAY16_LE v4l:Y16").checked(kBoth),
    words("gray16be", k444, kBe16, "Y").also("gst:GRAY16_BE v4l:Y16_BE qt:b16g").checked(kBoth),
    words("grayf32le", k444, kFloat, "Y").also("qt:L00f").checked(kFFmpeg),

    // Adobe Premiere
    words("bgra_4444_8u", k444, kByte, "BGRA").bottom_up()
        .also("pr:BGRP_4444_8u/premultiplied").unchecked(kPremiere),
    words("bgrx_4444_8u", k444, kByte, "BGRX").bottom_up().unchecked(kPremiere),
    words("argb_4444_8u", k444, kByte, "ARGB").bottom_up()
        .also("pr:PRGB_4444_8u/premultiplied").unchecked(kPremiere),
    words("xrgb_4444_8u", k444, kByte, "XRGB").bottom_up().unchecked(kPremiere),
    words("bgra_4444_16u", k444, kPremiere16, "BGRA").bottom_up()
        .also("pr:BGRP_4444_16u/premultiplied").unchecked(kPremiere),
    words("bgrx_4444_16u", k444, kPremiere16, "BGRX").bottom_up().unchecked(kPremiere),
    words("argb_4444_16u", k444, kPremiere16, "ARGB").bottom_up()
        .also("pr:PRGB_4444_16u/premultiplied").unchecked(kPremiere),
    words("xrgb_4444_16u", k444, kPremiere16, "XRGB").bottom_up().unchecked(kPremiere),
    words("bgra_4444_32f", k444, kFloat, "BGRA").bottom_up()
        .also("pr:BGRP_4444_32f/premultiplied pr:BGRA_4444_32f_Linear/linear/straight "
              "pr:BGRP_4444_32f_Linear/linear/premultiplied").unchecked(kPremiere),
    words("bgrx_4444_32f", k444, kFloat, "BGRX").bottom_up()
        .also("pr:BGRX_4444_32f_Linear/linear").unchecked(kPremiere),
    words("argb_4444_32f", k444, kFloat, "ARGB").bottom_up()
        .also("pr:PRGB_4444_32f/premultiplied pr:ARGB_4444_32f_Linear/linear/straight "
              "pr:PRGB_4444_32f_Linear/linear/premultiplied").unchecked(kPremiere),
    words("xrgb_4444_32f", k444, kFloat, "XRGB").bottom_up()
        .also("pr:XRGB_4444_32f_Linear/linear").unchecked(kPremiere),
    words("vuya_4444_8u", k444, kByte, "VUYA").bottom_up().implies(Matrix::bt601).implies(Range::limited)
        .also("pr:VUYP_4444_8u/premultiplied").unchecked(kPremiere),
    words("vuya_4444_8u_709", k444, kByte, "VUYA").bottom_up().implies(Matrix::bt709).implies(Range::limited)
        .also("pr:VUYP_4444_8u_709/premultiplied").unchecked(kPremiere),
    words("vuyx_4444_8u", k444, kByte, "VUYX").bottom_up().implies(Matrix::bt601).implies(Range::limited)
        .unchecked(kPremiere),
    words("vuyx_4444_8u_709", k444, kByte, "VUYX").bottom_up().implies(Matrix::bt709).implies(Range::limited)
        .unchecked(kPremiere),
    words("vuya_4444_32f", k444, kFloat, "VUYA").bottom_up().implies(Matrix::bt601)
        .also("pr:VUYP_4444_32f/premultiplied").unchecked(kPremiere),
    words("vuya_4444_32f_709", k444, kFloat, "VUYA").bottom_up().implies(Matrix::bt709)
        .also("pr:VUYP_4444_32f_709/premultiplied").unchecked(kPremiere),
    words("vuyx_4444_32f", k444, kFloat, "VUYX").bottom_up().implies(Matrix::bt601).unchecked(kPremiere),
    words("vuyx_4444_32f_709", k444, kFloat, "VUYX").bottom_up().implies(Matrix::bt709).unchecked(kPremiere),
});
// clang-format on

}  // namespace

std::span<const Format> all_formats() { return kFormats; }

}  // namespace pixmill
