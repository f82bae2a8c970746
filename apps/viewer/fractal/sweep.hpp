// `pixmill-view sweep`: both routes' times, as the iterations double.
#pragma once

#include "fractal/fractal.hpp"

namespace pixmill::view {

struct SweepSettings {
    Region region;
    Size size{1920, 1080};
    int iterations = 4096;
    int rounds = 21;
    bool json = false;
};

void sweep(const Gpu& gpu, const SweepSettings& settings);

}  // namespace pixmill::view
