// Independent pieces of work on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace pixmill::apps {

// Calls `work` once for each index below `count`; 0 threads is one per core, and the library's limit applies.
// Rethrows the first failure.
void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work);

}  // namespace pixmill::apps
