// A kernel as a SPIR-V compute shader that reaches its frames through buffer device addresses.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernel/lower/program.hpp"

namespace pixmill::vulkan {

struct FloatControls {
    bool exact_halves = false;       // The device's own half floats keep denormals and round to nearest even.
    bool one_rounding_mode = false;  // It must be told the same mode for every width.
};

// A device need offer no more than 128 bytes of these. So strides have 32 bits, and the plan's constants are compiled
// in.
struct PushConstants {
    struct PlaneWords {
        uint32_t address_low;
        uint32_t address_high;
        int32_t stride;
    };

    kernel::RowArguments rows;
    std::array<PlaneWords, 2 * kMaxPlanes> planes;
};
static_assert(sizeof(PushConstants) <= 128);

// The program is not batched.
std::vector<uint32_t> emit_spirv(const kernel::Program& program, FloatControls floats);

}  // namespace pixmill::vulkan
