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

struct GlobalAccess {
    int binding;
    uint64_t pointer;  // The binding's argument, advanced.
    int bytes;
    bool writes;
};

// Gives the host memory for an access, or throws.
using GlobalMemory = std::function<std::byte*(const GlobalAccess&)>;

void interpret(const kernel::Kernel& kernel, const std::byte* arguments, LaunchSize blocks, const GlobalMemory& memory);

}  // namespace pixmill::test
