#include "backends/cpu/cache.hpp"

#include <algorithm>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "common/fork.hpp"

namespace pixmill::cpu {
namespace {

CacheSizes ask_the_system() {
    CacheSizes sizes;
#ifdef _WIN32
    DWORD bytes = 0;
    GetLogicalProcessorInformation(nullptr, &bytes);
    std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
    GetLogicalProcessorInformation(parts.data(), &bytes);
    for (const auto& part : parts) {
        if (part.Relationship != RelationCache) continue;
        if (part.Cache.Level == 2) sizes.second_level = part.Cache.Size;
        sizes.last_level = std::max<int64_t>(sizes.last_level, part.Cache.Size);
    }
#elif defined(_SC_LEVEL3_CACHE_SIZE)
    sizes.second_level = std::max(0L, sysconf(_SC_LEVEL2_CACHE_SIZE));
    sizes.last_level = std::max<int64_t>(sizes.second_level, sysconf(_SC_LEVEL3_CACHE_SIZE));
#endif
    return sizes;
}

}  // namespace

const CacheSizes& cache_sizes() {
    return made_once([] { return ask_the_system(); });
}

}  // namespace pixmill::cpu
