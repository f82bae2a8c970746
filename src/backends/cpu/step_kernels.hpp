// The kernels of the pixel steps.
#pragma once

#include <span>

#include "backends/cpu/targets.hpp"
#include "plan/pixel_steps.hpp"

namespace pixmill::cpu {

// R, G, B and alpha, which is null where no step needs it.
using FloatPlanes = std::array<float*, 4>;

// In place. The count is a multiple of the widest vector's lanes, and every value is finite.
using StepRunner = void (*)(std::span<const PixelStep> steps, FloatPlanes planes, ptrdiff_t count);

StepRunner find_step_runner(const Target& target);

}  // namespace pixmill::cpu
