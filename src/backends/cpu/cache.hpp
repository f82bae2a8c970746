// The sizes of the processor's caches.
#pragma once

#include <cstdint>

namespace pixmill::cpu {

// In bytes, or 0 where the system does not say.
struct CacheSizes {
    int64_t second_level = 0;
    int64_t last_level = 0;
};

const CacheSizes& cache_sizes();

}  // namespace pixmill::cpu
