// YUV to RGB of up to 8 bits wholly in 16-bit lanes, of which a vector holds twice as many as of 32-bit sums.
#pragma once

#include "plan/exact.hpp"
#include "plan/stage.hpp"

namespace pixmill {

// Whether red, green and blue each have luma as their first term, and then Cr, both chroma components, and Cb.
bool is_yuv_to_rgb(const Stage& stage);

// Gives R, G and B Arithmetic::narrow if the error bound can be proved for it. The channels have their terms and
// limits.
bool try_narrow(const ExactChannels& exact, double allowed_error, Stage& stage);

}  // namespace pixmill
