// Unpacking and packing as bookkeeping. A sample is a list of bits of values that the kernel already has; code is made
// only when such bits must become a word, so a repack goes from source words to destination words directly.
#pragma once

#include <span>
#include <vector>

#include "kernel/ir/builder.hpp"

namespace pixmill::kernel {

struct Bit {
    Value word = 0;
    int index = 0;
};

// The lowest bit comes first.
using Bits = std::vector<Bit>;

Bits bits_of(Value word, int first, int count);

// Up to 32 bits as a word, zero-extended, with `ones` set as well.
Value gather(std::span<const Bit> bits, uint32_t ones = 0);

}  // namespace pixmill::kernel
