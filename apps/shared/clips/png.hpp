// PNG pictures, through libpng. Of the colour chunks only cICP, mDCV, cLLI and sBIT count; gamma and profiles are
// neither read nor written.
#pragma once

#include "clips/image_file.hpp"

namespace pixmill::apps::png {

// These formats have the same bytes as PNG's rows.
std::string nearest_format(PixelKind kind);

// PNG fixes the order of a sample's bytes, so a format with either order counts.
std::string stored_format(const std::string& asked);

// A palette counts as colour, and a transparent colour as alpha.
std::unique_ptr<ImageDecoder> open(ByteReader& bytes);

void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels);

}  // namespace pixmill::apps::png
