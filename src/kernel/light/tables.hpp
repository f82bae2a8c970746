// The pixel steps' curves and LUTs in a GPU's memory.
#pragma once

#include <span>
#include <vector>

#include "plan/pixel_steps.hpp"

namespace pixmill::kernel {

struct StepTables {
    explicit StepTables(std::span<const PixelStep> steps);

    std::vector<int> offsets;  // By step, in bytes like the next.
    int bytes = 0;             // A multiple of kChunkBytes.
};

bool has_curves(std::span<const PixelStep> steps);

std::vector<uint32_t> pack_step_tables(std::span<const PixelStep> steps);

}  // namespace pixmill::kernel
