// How many bits a lossless coder would need for each byte of a dump, if it took the dump for frames of some layout.
// The right layout needs the fewest, since it predicts each sample from its true neighbours.
#pragma once

#include "probe/dump.hpp"
#include "probe/packing.hpp"

namespace pixmill::probe {

// Where the picture's samples lie in the file.
struct Placement {
    int64_t offset = 0;
    int64_t frame_bytes = 0;
    int width = 0;
    int height = 0;
    Strides strides{};
    Strides plane_offsets{};
};

// Every layout is judged at the same places, so that differences come from the layout and not from the picture.
std::vector<int64_t> choose_places(Dump& dump, int64_t offset, int count);

// Includes penalties for values that pictures seldom have: strong chroma, transparency, unused bits that are set.
double bits_per_byte(Dump& dump, const Packing& packing, const Placement& placement, std::span<const int64_t> places);

}  // namespace pixmill::probe
