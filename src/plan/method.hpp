// Chooses how a resampling computes, and proves its error.
#pragma once

#include "plan/exact.hpp"

namespace pixmill {

// Whether every table has one tap.
bool only_moves(const Resampling& resampling);

// The channels, and the planes' limits, come in terms of source codes less their zero, and leave in terms of the
// stage's inputs. Sets the method and the format of the results. Returns the error, in the destination's codes, that
// the stage may still make.
double choose_method(const Side& source, bool resizes, Dither dither, Resampling& resampling, ExactChannels& exact,
                     Stage& stage);

// The same where the tables are not known yet.
void choose_real_method(const Side& source, Resampling& resampling, ExactChannels& exact, Stage& stage);

}  // namespace pixmill
