#include "commands/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const auto take_turns = [&] {
        try {
            for (size_t index = next++; index < count && !failed; index = next++) work(index);
        } catch (...) {
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    };
    {
        size_t wanted = std::min<size_t>(count, threads > 0 ? threads : std::thread::hardware_concurrency());
        if (const int limit = thread_limit(); limit > 0) wanted = std::min<size_t>(wanted, limit);
        std::vector<std::jthread> helpers;
        try {
            while (helpers.size() + 1 < wanted) helpers.emplace_back(take_turns);
        } catch (const std::system_error&) {
            // The threads that did start share the work.
        }
        take_turns();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace pixmill::apps
