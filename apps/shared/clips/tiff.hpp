// TIFF pictures, through libtiff. Only nearest_format exists in a build without it.
#pragma once

#include "clips/image_file.hpp"

namespace pixmill::apps::tiff {

// These formats have the same bytes as the rows that libtiff gives and takes.
inline std::string nearest_format(PixelKind kind) {
    const bool gray = !kind.colour && !kind.alpha;
    if (kind.floating && gray) return kind.bits > 16 ? "grayf32le" : "grayf16le";
    if (kind.floating) return std::string(kind.alpha ? "rgba" : "rgb") + (kind.bits > 16 ? "f32le" : "f16le");
    if (kind.bits > 8) return gray ? "gray16le" : kind.alpha ? "rgba64le" : "rgb48le";
    return gray ? "gray" : kind.alpha ? "rgba" : "rgb24";
}

// Of the first page.
std::unique_ptr<ImageDecoder> open(ByteReader& bytes);

void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels);

}  // namespace pixmill::apps::tiff
