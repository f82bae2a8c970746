// The sizes of the processor's caches.
#pragma once

#include <cstdint>

namespace pixmill::cpu {

// In bytes, or 0 where the system does not say.
struct CacheSizes {
    int64_t second_level = 0;
    int64_t last_level = 0;

    // Cores are given so large a second level where the last is far away, as in Intel's servers.
    [[nodiscard]] bool has_slow_last_level() const { return second_level > 1 << 20; }
};

const CacheSizes& cache_sizes();

}  // namespace pixmill::cpu
