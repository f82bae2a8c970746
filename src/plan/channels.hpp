// What each destination component is, in real numbers.
#pragma once

#include <functional>

#include "plan/exact.hpp"

namespace pixmill {

// Throws Error where the destination cannot take them.
void check_scale_and_bias(const Format& destination, const Options& options);

// Throws Error for a value that is not finite, or too large.
void check_colour(const Colour& colour, std::string_view role);

// input_for(source component, destination component) finds or adds the stage's input. The stage has its destination.
ExactChannels exact_channels(const Side& source, const Stage& stage, const Options& options,
                             const std::function<int(int, int)>& input_for);

Stage fill_stage(const Side& destination, const Colour& colour, const Options& options);

}  // namespace pixmill
