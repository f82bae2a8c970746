// What every pass is made of: a kernel is built again, instruction by instruction.
#pragma once

#include <functional>

#include "kernel/ir/builder.hpp"

namespace pixmill::kernel {

// Writes the code that replaces one instruction, whose operands are given as values of the new kernel, and returns its
// results. `code.add(instruction, operands)` keeps the instruction. Constants and parts of loads are not offered.
using Rule = std::function<Values(Builder& code, const Instruction& instruction, OperandValues operands)>;

Kernel rewrite(const Kernel& kernel, const Rule& rule);

}  // namespace pixmill::kernel
