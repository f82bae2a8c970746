// The scene of `pixmill-view mandelbrot`.
#pragma once

#include "fractal/fractal.hpp"

namespace pixmill::view {

// Below this height, 32-bit floats cannot tell neighbouring pixels apart.
constexpr double kLeastRegionHeight = 1e-6;
constexpr double kMostRegionHeight = 16;
constexpr double kFarthestCentre = 4;

struct ExplorerSettings {
    Region region;
    int iterations = 256;
    std::optional<Route> route;  // Default: CUDA where it works.
};

std::unique_ptr<Scene> make_explorer(const Gpu& gpu, const ExplorerSettings& settings);

}  // namespace pixmill::view
