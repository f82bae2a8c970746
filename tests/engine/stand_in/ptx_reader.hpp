// Reads the PTX that pixmill emits back into the IR.
#pragma once

#include <string>

#include "kernel/ir/kernel.hpp"

namespace pixmill::stand_in {

// Throws at a statement that it does not know.
kernel::Kernel read_ptx(const std::string& text);

}  // namespace pixmill::stand_in
