// Finds arithmetic in 16-bit lanes that gives exactly the codes of a channel with one integer input.
#pragma once

#include <optional>

#include "backends/cpu/fused_kernels.hpp"

namespace pixmill::cpu {

// For the input's weighted sum, aligned. Empty if that does not fit 16 bits, or no quantizer agrees on every sum.
std::optional<Quantizer> find_quantizer(const Stage& stage, int channel);

// The factor for which (sum * lift * factor + 2^14) >> 15 is the code of every sum, if there is one.
std::optional<int16_t> find_rounding_factor(const Stage& stage, int channel, int lift);

// For a channel that takes unfiltered samples to 16 bits, if one agrees on every sample.
std::optional<Expansion> find_expansion(const Stage& stage, int channel);

// Whether the channel takes a byte to a word that holds it twice, as full range does.
bool doubles_byte(const Stage& stage, int channel);

}  // namespace pixmill::cpu
