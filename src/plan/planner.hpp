// Lowers a caller's request to a plan. Each function throws Error where the request is refused.
#pragma once

#include <string>

#include "plan/plan.hpp"

namespace pixmill {

Plan make_plan(const Image& source, const Image& destination, const Options& options);

Plan make_box_plan(Image source, const Image& destination, const Options& options);

Plan make_fill_plan(const Image& destination, const Colour& colour, const Options& options);

// The plan in words, with every default that mattered.
std::string describe(const Plan& plan);

}  // namespace pixmill
