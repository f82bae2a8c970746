// The process's one pool of worker threads. They start at first need, and concurrent callers share them.
#pragma once

#include "common/cores.hpp"

namespace pixmill {

// Workers spin for a moment after a loop, and then sleep. Handing work to one that spins costs next to nothing, while
// waking one costs the caller a system call and brings help only tens of microseconds later.
enum class Wake {
    always,
    // For a loop that may be too short to repay that: only if it closely follows another, so that more are likely, or
    // once its first indices show that it will take long. Its tasks must not wait for each other.
    if_busy,
};

void parallel_for(int count, int threads, Wake wake, void (*task)(const void* context, int index), const void* context);

// Calls task(index) for each index below `count`, on the caller's thread and on up to `threads` - 1 workers, within the
// process's thread limit. Indices are taken in rising order, and the caller waits only for those that a worker has
// begun. The task must not throw. Allocates only where a worker has to be started.
template <class Task>
void parallel_for(int count, int threads, const Task& task, Wake wake = Wake::always) {
    parallel_for(
        count, threads, wake, [](const void* context, int index) { (*static_cast<const Task*>(context))(index); },
        &task);
}

}  // namespace pixmill
