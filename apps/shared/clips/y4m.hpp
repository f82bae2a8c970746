// The text of Y4M: its header and frame lines, and its writers' faults. Nothing here reads or writes a file.
#pragma once

#include <string_view>

#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps::y4m {

constexpr std::string_view kSignature = "YUV4MPEG2";
constexpr std::string_view kFrameMarker = "FRAME";
constexpr size_t kMostLineBytes = 65536;
constexpr Ratio kDefaultRate{25, 1};

struct Header {
    Image image;
    Metadata metadata;
    Notices notices;
};

// The line comes without its line feed. Throws Failure.
Header parse_header(std::string_view line);

bool is_frame_line(std::string_view line);

// Whether Y4M has a name for the format, and whether FFmpeg reads it under that name.
bool holds(const std::string& format);
bool ffmpeg_reads(const std::string& format);

// The format that Y4M holds and that loses the least of this one.
std::string nearest_format(const std::string& format);

// Whether a reader learns the image's siting from the header.
bool labels_siting(const Image& image);

// With its line feed, and short enough for every known reader.
std::string header_line(const Image& image, const Metadata& metadata);

// What that line has no room for, in words.
std::vector<std::string> metadata_left_out(const Image& image, const Metadata& metadata);

// A frame length that a known program writes in place of the right one.
struct WriterFault {
    size_t frame_bytes = 0;
    std::string explanation;
};

std::optional<WriterFault> known_fault(const Image& image);

}  // namespace pixmill::apps::y4m
