// Chooses the cheapest arithmetic that keeps an exact conversion within the error bound.
#pragma once

#include "plan/exact.hpp"
#include "plan/stage.hpp"

namespace pixmill {

// Fills in stage.channels and the inputs' lifts. Integer arithmetic may stray by `allowed_error` codes before it
// rounds.
void choose_arithmetic(const ExactChannels& exact, Dither dither, Stage& stage, double allowed_error = kAllowedError);

}  // namespace pixmill
