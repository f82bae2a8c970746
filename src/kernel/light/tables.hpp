// The pixel steps' curves and LUTs in a GPU's memory.
#pragma once

#include <span>
#include <vector>

#include "plan/pixel_steps.hpp"

namespace pixmill::kernel {

// The curves come first, so that a block can copy them all to shared memory. Their bytes are padded to a multiple of
// this, so that curves of about the same size share a kernel.
constexpr int kCurveBytesMultiple = 4096;

struct StepTables {
    explicit StepTables(std::span<const PixelStep> steps);

    std::vector<int> offsets;  // By step, in bytes like the rest.
    int curve_bytes = 0;
    int bytes = 0;  // A multiple of kChunkBytes.
};

std::vector<uint32_t> pack_step_tables(std::span<const PixelStep> steps);

}  // namespace pixmill::kernel
