// Chooses the cheapest arithmetic that keeps an exact conversion within the error bound.
#pragma once

#include <array>
#include <vector>

#include "plan/colour.hpp"
#include "plan/stage.hpp"

namespace pixmill {

struct ExactTerm {
    int input = 0;
    double factor = 0;
};

// The unrounded code of a destination component: bias + the sum of factor * input, with inputs not yet lifted.
struct ExactChannel {
    std::vector<ExactTerm> terms;
    double bias = 0;
    Bounds bounds;
};

// Fills in stage.channels and the inputs' lifts.
void choose_arithmetic(const std::array<ExactChannel, kComponents>& exact, Dither dither, Stage& stage);

}  // namespace pixmill
