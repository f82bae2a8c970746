#include "pipeline/tag_line.hpp"

#include <algorithm>

#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

// Indexed by Matrix.
constexpr auto kFfmpegMatrices =
    std::to_array<std::string_view>({"", "smpte170m", "bt709", "bt2020nc", "smpte240m", "fcc", "rgb"});

// Formats whose names start like this are FFmpeg's too, but for the exceptions.
constexpr auto kFfmpegFamilies = std::to_array<std::string_view>(
    {"yuv4", "yuva4", "nv", "p0",  "p2",  "p4",   "uyv",  "yuyv", "yvyu", "y21", "ayuv", "vuy",
     "vyu4", "v30x",  "xv", "rgb", "bgr", "argb", "abgr", "0rgb", "0bgr", "x2",  "gbr",  "gray"});
constexpr auto kFfmpegExceptions =
    std::to_array<std::string_view>({"_4444_", "4pf32", "nv61", "vuyaf32", "rgb12msb", "rgbp", "rgbap", "bgrp"});

bool is_ffmpeg_format(std::string_view format) {
    return std::ranges::any_of(kFfmpegFamilies, [&](std::string_view start) { return format.starts_with(start); }) &&
           std::ranges::none_of(kFfmpegExceptions,
                                [&](std::string_view part) { return format.find(part) != std::string_view::npos; });
}

std::string assumed_flags(std::string_view side, const Image& image, int assumed) {
    std::string flags;
    if ((assumed & PIXMILL_TAG_MATRIX) != 0) flags += text(" --{}-matrix {}", side, name(image.matrix));
    if ((assumed & PIXMILL_TAG_RANGE) != 0) flags += text(" --{}-range {}", side, name(image.range));
    if ((assumed & PIXMILL_TAG_SITING) != 0) flags += text(" --{}-siting {}", side, name(image.siting));
    return flags;
}

// A default that changed no sample is a guess all the same once it is handed on as the output's tag.
int tags_handed_on(const Image& given, const Image& resolved) {
    if (given.format.empty() || format_info(given.format).model != PIXMILL_MODEL_YUV) return 0;
    const FormatInfo named = format_info(given.format);
    const bool name_gives_range = named.range != format_info(named.name).range;
    int tags = 0;
    if (given.matrix != resolved.matrix && given.matrix == Matrix::unspecified &&
        named.matrix == PIXMILL_MATRIX_DEFAULT)
        tags |= PIXMILL_TAG_MATRIX;
    if (given.range != resolved.range && given.range == Range::unspecified && !name_gives_range)
        tags |= PIXMILL_TAG_RANGE;
    if (given.siting != resolved.siting && given.siting == Siting::unspecified) tags |= PIXMILL_TAG_SITING;
    return tags;
}

// Empty where ffmpeg cannot read such frames.
std::string ffmpeg_layout_flags(const ClipInfo& output) {
    const Image& image = output.image;
    if (output.container == Container::y4m) return " -f yuv4mpegpipe";
    if (frame_bytes(image, output.strides) != frame_bytes(image)) return {};
    const std::string size = text(" -video_size {}x{}", image.width, image.height);
    if (image.format == "v210") return " -f v210" + size;
    return is_ffmpeg_format(image.format) ? text(" -f rawvideo -pix_fmt {}{}", image.format, size) : "";
}

std::string ffmpeg_tag_flags(const Image& image) {
    std::string flags;
    if (image.matrix != Matrix::unspecified) {
        flags += text(" -colorspace {}", kFfmpegMatrices[static_cast<size_t>(image.matrix)]);
    }
    if (image.range != Range::unspecified)
        flags += image.range == Range::full ? " -color_range pc" : " -color_range tv";
    if (image.siting != Siting::unspecified) flags += text(" -chroma_sample_location {}", name(image.siting));
    return flags;
}

}  // namespace

std::string tag_line(const Converter& converter, const Image& input, const ClipInfo& output) {
    const ConverterInfo info = converter.info();
    const std::string assumed =
        assumed_flags("in", converter.source(), info.source_assumed | tags_handed_on(input, converter.source())) +
        assumed_flags("out", output.image, info.destination_assumed);
    std::vector<std::string> parts;
    if (!assumed.empty()) parts.push_back("assumed" + assumed);
    if (output.container != Container::png) {
        const std::string layout_flags = ffmpeg_layout_flags(output);
        const std::string tags = ffmpeg_tag_flags(output.image);
        if (!layout_flags.empty()) parts.push_back("ffmpeg reads the output with" + layout_flags + tags);
        if (layout_flags.empty() && !tags.empty()) parts.push_back("in ffmpeg's words the output's tags are" + tags);
    }
    return join(parts, "; ");
}

}  // namespace pixmill::apps
