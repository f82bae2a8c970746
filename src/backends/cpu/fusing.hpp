// Recognises the plans that have a fused kernel, by their layouts and never by a format's name.
#pragma once

#include "backends/cpu/channels.hpp"

namespace pixmill::cpu {

// Empty if no fused kernel makes the channel.
std::optional<Samples> try_fused(const Stage& stage, int channel, int row, Builder& builder, Inputs& inputs);

}  // namespace pixmill::cpu
