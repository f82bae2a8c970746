// Checks that an implementation does the job that it is listed for, and measures its error.
#pragma once

#include "bench/platform.hpp"
#include "implementation.hpp"

namespace pixmill::bench {

// The size of the job that `checked_error` takes.
constexpr int kCheckWidth = 384;
constexpr int kCheckHeight = 64;

// Noise around mid-gray, legal wherever it falls in a frame, so that no library's time includes clipping.
std::vector<std::byte> timing_noise(const std::string& format);

// The largest distance from the unrounded value, in codes, in the middles of flat patches of random colours, where the
// chroma filter does not show. Throws if that, or the distance on noise of one that claims the same filter, is beyond
// the implementation's tolerance.
double checked_error(Platform& platform, const Implementation& implementation);

// Throws unless a peer that resizes, turns or converts light comes close to pixmill on a smooth picture.
void check_on_smooth_picture(Platform& platform, const Implementation& implementation);

}  // namespace pixmill::bench
