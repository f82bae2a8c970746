// What each destination component is, in real numbers.
#pragma once

#include <functional>

#include "plan/exact.hpp"

namespace pixmill {

// Throws Error where the destination cannot take them.
void check_scale_and_bias(const Format& destination, const Options& options);

// Throws Error for a value that is not finite, or too large.
void check_colour(const Colour& colour, std::string_view role);

// Whether the source's values are scaled, biased or clipped. The first of two stages does that.
bool maps_source(const Options& options);
void check_source_map(const Format& source, const Options& options);
Coding source_map(const Side& source, int component, const Options& options);

// input_for(source component, destination component) finds or adds the stage's input. The stage has its destination.
ExactChannels exact_channels(const Side& source, const Stage& stage, const Options& options,
                             const std::function<int(int, int)>& input_for);

Stage fill_stage(const Side& destination, const Colour& colour, const Options& options);

}  // namespace pixmill
