// The facts about the machine that are printed with every result.
#pragma once

#include <cstddef>
#include <string>

namespace pixmill::bench {

// The number of cores that this process may run on.
int usable_cores();

// The sum of all the cores' caches at all levels; 0 where the system does not tell.
size_t cpu_cache_bytes();

// The processor, its cores and its cache, in one line.
std::string describe_machine();

}  // namespace pixmill::bench
