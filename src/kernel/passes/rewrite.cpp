#include "kernel/passes/rewrite.hpp"

#include <algorithm>

namespace pixmill::kernel {

Kernel rewrite(const Kernel& kernel, const Rule& rule) {
    Builder code;
    Values results(kernel.code.size());
    for (int index = 0; index < std::ssize(kernel.code); ++index) {
        const Instruction& instruction = kernel.code[index];
        if (instruction.op == Op::constant) results[index] = instruction.immediate;
        if (instruction.op == Op::constant || instruction.op == Op::part) continue;
        OperandValues operands;
        std::ranges::transform(instruction.operands, operands.begin(),
                               [&](int operand) { return operand == kAbsent ? Value{} : results[operand]; });
        std::ranges::copy(rule(code, instruction, operands), results.begin() + index);
    }
    Kernel rewritten = kernel;
    rewritten.code = code.finish();
    return rewritten;
}

}  // namespace pixmill::kernel
