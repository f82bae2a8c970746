// A kernel as PTX text for the driver to compile.
#pragma once

#include <string>

#include "kernel/ir/kernel.hpp"

namespace pixmill::kernel {

constexpr const char* kEntryName = "pixmill_convert";

// Maxwell, as 10 * major + minor.
constexpr int kOldestCapability = 50;

// From Hopper on, a kernel may start while the one before it on the stream ends; it waits before it touches memory.
constexpr bool starts_early(int capability) { return capability >= 90; }

std::string emit_ptx(const Kernel& kernel, int capability);

}  // namespace pixmill::kernel
