// Facts about the machine that a figure is worth nothing without.
#pragma once

#include <cstddef>
#include <string>

namespace pixmill::bench {

// Those that this process may run on.
int usable_cores();

// All levels of all cores together; 0 where the system does not tell.
size_t cpu_cache_bytes();

// The processor, its cores and its cache, in one line.
std::string describe_machine();

}  // namespace pixmill::bench
