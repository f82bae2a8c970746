// The frames that the converters are given, and the measure of what they make of them.
#pragma once

#include <span>
#include <vector>

#include "bench/cases.hpp"

namespace pixmill::bench {

using Bytes = std::vector<std::byte>;

constexpr int kPatchSide = 32;

// For timing: noise around mid-gray, legal wherever it falls in a frame, so that no peer pays for clipping.
Bytes mild_noise(const std::string& format);

// For the error: flat patches of random colours, in whose middles the choice of a chroma filter does not show.
Bytes colour_patches(const Image& image);

// The largest distance, in codes, between the middles of the output's patches and their unrounded values.
double largest_error(const Case& job, std::span<const std::byte> patches, std::span<const std::byte> output);

}  // namespace pixmill::bench
