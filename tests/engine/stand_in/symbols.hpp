// The stand-in's entry points, by the driver's own names.
#pragma once

#include "drivers/cuda/driver.hpp"

namespace pixmill::cuda {

#pragma GCC visibility push(default)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a name and a parameter list
#define PIXMILL_STAND_IN_DECLARE(member, symbol, parameters) extern "C" Result symbol parameters;
PIXMILL_CUDA_CALLS(PIXMILL_STAND_IN_DECLARE)
#undef PIXMILL_STAND_IN_DECLARE
#pragma GCC visibility pop

}  // namespace pixmill::cuda
