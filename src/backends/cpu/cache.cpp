#include "backends/cpu/cache.hpp"

#include <algorithm>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace pixmill::cpu {

int64_t last_level_cache_bytes() {
    int64_t largest = 0;
#ifdef _WIN32
    DWORD bytes = 0;
    GetLogicalProcessorInformation(nullptr, &bytes);
    std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
    GetLogicalProcessorInformation(parts.data(), &bytes);
    for (const auto& part : parts) {
        if (part.Relationship == RelationCache) largest = std::max<int64_t>(largest, part.Cache.Size);
    }
#elif defined(_SC_LEVEL3_CACHE_SIZE)
    largest = std::max({0L, sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE)});
#endif
    return largest;
}

}  // namespace pixmill::cpu
