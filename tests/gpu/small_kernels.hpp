// Kernels that each exercise one feature of the IR, with the memory that they must leave. Every way of running a kernel
// takes the same list.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "kernel/ir/kernel.hpp"

namespace pixmill::test {

using Memories = std::vector<std::vector<uint8_t>>;

// Where a binding's first row starts in its buffer, and its stride.
struct BoundAt {
    int offset = 0;
    int stride = 0;
};

struct SmallKernel {
    std::string name;
    kernel::Kernel kernel{};
    int blocks = 1;  // Along x.
    std::vector<uint32_t> scalars{};
    std::vector<BoundAt> bindings{};
    Memories before{};  // A buffer for each binding, in whole words.
    Memories after{};

    // For CUDA and the interpreter. Each pointer is a buffer's start plus its binding's offset.
    [[nodiscard]] std::vector<std::byte> arguments(const std::vector<uint64_t>& starts) const;
};

std::vector<SmallKernel> small_kernels();

// What is left for a target that lacks all that a pass can replace.
kernel::Kernel with_every_pass(const kernel::Kernel& kernel);

// Each small kernel as it is, and after every pass.
std::vector<SmallKernel> small_kernels_in_both_forms();

// Empty if the memories are as the kernel must leave them.
std::string difference(const SmallKernel& small, const Memories& actual);

}  // namespace pixmill::test
