// Source pictures that are hard on a conversion of light.
#pragma once

#include "support/cases.hpp"

namespace pixmill::test {

// Pixels near black, saturated, out of range, not finite, nearly transparent, and on the edge of the destination's
// gamut, where the terms of a primary cancel.
TestFrame hostile_pixels(const Case& c);

// Grey in the first row and a colour in each other. Along a row, half the steps are even from 0 to past 1, and half
// are even in octaves, so that a wide frame visits every piece of a fitted curve.
TestFrame ramps(const Case& c);

}  // namespace pixmill::test
