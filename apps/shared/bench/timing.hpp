#pragma once

#include <vector>

#include "bench/platform.hpp"

namespace pixmill::bench {

// The time of one call of a step.
struct Timing {
    double ms = 0;  // The median.
    double min_ms = 0;
};

// Times the steps in turns, so that a change of clock speed or load touches them alike.
// Takes about `seconds` in all, or as long as three turns each need.
std::vector<Timing> time_in_turns(Platform& platform, std::span<const Step> steps, double seconds);

double median(std::vector<double> values);

}  // namespace pixmill::bench
