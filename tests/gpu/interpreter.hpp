// Runs a kernel's IR on the CPU, and throws where a GPU would fault or race.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "kernel/ir/kernel.hpp"

namespace pixmill::test {

struct LaunchSize {
    int x = 1;
    int y = 1;
    int z = 1;
};

// Gives the host memory for an access to global memory, or throws.
using GlobalMemory = std::function<std::byte*(uint64_t address, int bytes, bool writes)>;

void interpret(const kernel::Kernel& kernel, const std::byte* arguments, LaunchSize blocks, const GlobalMemory& memory);

}  // namespace pixmill::test
