// DPX pictures (SMPTE ST 268-1) of one uncompressed image element.
#pragma once

#include "clips/image_file.hpp"

namespace pixmill::apps::dpx {

// A planar format, big-endian where pixmill has that.
std::string nearest_format(PixelKind kind);

Cicp kept_tags(const Cicp& cicp);

// Gives planar little-endian frames, whatever the file's byte order.
std::unique_ptr<ImageDecoder> open(ByteReader& bytes);

// The file gets the byte order of the clip's format, but 10-bit gray is always big-endian.
void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels);

}  // namespace pixmill::apps::dpx
