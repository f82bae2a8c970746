// The size of the processor's caches.
#pragma once

#include <cstdint>

namespace pixmill::cpu {

// Of the largest cache, or 0 where the system does not tell.
int64_t last_level_cache_bytes();

}  // namespace pixmill::cpu
