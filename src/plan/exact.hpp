// A stage's arithmetic in real numbers, before any is chosen for it.
#pragma once

#include <array>
#include <vector>

#include "plan/colour.hpp"

namespace pixmill {

// How far arithmetic may stray from the exact code before rounding. The promise is 1/32.
constexpr double kAllowedError = 1.0 / 32 - 1.0 / 4096;

struct ExactTerm {
    int input = 0;
    double factor = 0;
};

// The unrounded code of a destination component: bias + the sum of factor * input, with inputs not yet lifted.
struct ExactChannel {
    std::vector<ExactTerm> terms;
    double bias = 0;
    Bounds bounds;
    double scale = 1;      // Codes from black to white.
    bool may_move = true;  // False for inputs that were computed in float32, whose denormals and -0 must not show.
};

using ExactChannels = std::array<ExactChannel, kComponents>;

}  // namespace pixmill
