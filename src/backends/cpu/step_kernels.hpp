// The kernels of the pixel steps.
#pragma once

#include <span>

#include "backends/cpu/lookahead.hpp"
#include "backends/cpu/targets.hpp"
#include "plan/pixel_steps.hpp"

namespace pixmill::cpu {

// R, G, B and alpha, which is null where no step needs it.
using FloatPlanes = std::array<float*, 4>;

// Which curve a pixel looks up: that of a CurveStep for each colour, or that of a GainStep once.
enum class LookupKind { none, colours, gain };

struct Lookup {
    LookupKind kind = LookupKind::none;
    const Curve* curve = nullptr;
    std::optional<Rgb> weights{};
    bool clamps = false;
};

// One loop for the steps of light, in this order. A lookup is split between two loops, so that its indices have
// reached the cache before they are loaded one by one.
struct LightPass {
    Lookup finished{};
    const MixStep* mix = nullptr;
    Lookup started{};
};

using StepPass = std::variant<LightPass, UnpremultiplyStep, PremultiplyStep, BackgroundStep, Lut1dStep, Lut3dStep>;

// They point into the steps.
std::vector<StepPass> make_passes(std::span<const PixelStep> steps);

// In place. The count is a multiple of the widest vector's lanes, and every value is finite.
using StepRunner = void (*)(std::span<const StepPass> passes, FloatPlanes planes, ptrdiff_t count, Lookahead& ahead);

StepRunner find_step_runner(const Target& target);

}  // namespace pixmill::cpu
