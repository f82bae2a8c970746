// Frames like a photograph's, for conversions that look colours up and so take a time that depends on them.
#pragma once

#include "bench/cases.hpp"

namespace pixmill::bench {

// One piece of the case's sources, padded as RotatingBuffer pads it. The picture has detail at every scale, less in
// colour than in brightness, and grain of about 1% of the range.
std::vector<std::byte> picture_piece(const Case& job);

// A table of 33 points a side that adds contrast and saturation, as a camera's does.
const std::vector<float>& camera_lut_rows();
constexpr int kCameraLutSize = 33;

}  // namespace pixmill::bench
