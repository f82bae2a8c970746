// The frame between the two stages of a plan that converts light or alpha, or scales its source.
#pragma once

#include "plan/light.hpp"
#include "plan/plan.hpp"

namespace pixmill {

// R'G'B' at every pixel of the destination, in planes of float32.
struct Between {
    Side side;
    std::vector<PixelStep> steps;
    bool stays_finite = false;  // Within the range of a half, after the steps.
};

// Empty where one stage does it all. The plan has its sides and its geometry.
std::optional<Between> find_between(const Plan& plan, const Light& light, const Options& options);

bool is_between(const Side& side);

}  // namespace pixmill
