// The steps that put finished samples into a destination row.
#pragma once

#include "backends/cpu/builder.hpp"

namespace pixmill::cpu {

// Sets the bits of a value in one of the component's slots of a stored block.
void set_sample(const Format& format, int component, int slot, uint32_t value, std::span<uint8_t> block);

// A block of a destination plane with only its filler and its constant channels.
std::array<uint8_t, kMaxBlockBytes> constant_block(const Stage& stage, int plane);

void pack(Builder& builder, const GatherRequest& request, const std::vector<Operand>& streams, int place,
          int block_pixels);

}  // namespace pixmill::cpu
