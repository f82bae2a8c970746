// Recognises the plans that have a fused kernel: fixed arithmetic between YUV and pixels of three or four bytes.
#pragma once

#include "cpu/channels.hpp"

namespace pixmill::cpu {

// Empty if no fused kernel makes the channel.
std::optional<Samples> try_fused(const Plan& plan, int channel, int row, Builder& builder, Inputs& inputs);

}  // namespace pixmill::cpu
