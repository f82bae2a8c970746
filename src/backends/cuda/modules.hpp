// Kernels that the driver has compiled, shared by all converters.
#pragma once

#include <string>

#include "drivers/cuda/driver.hpp"

namespace pixmill::cuda {

// Compiles the text unless the current context, whose id is given, already has it. A kernel stays loaded for as long
// as its context lives: work may still be using it after its converter is gone.
Function load_kernel(ContextId context, const std::string& ptx);

}  // namespace pixmill::cuda
