// Chooses the cheapest arithmetic that keeps an exact conversion within the error bound.
#pragma once

#include "plan/exact.hpp"
#include "plan/stage.hpp"

namespace pixmill {

// Fills in stage.channels and the inputs' lifts.
void choose_arithmetic(const ExactChannels& exact, Dither dither, Stage& stage);

}  // namespace pixmill
