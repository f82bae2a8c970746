// The process's one pool of worker threads. They start at first need, and concurrent callers share them.
#pragma once

namespace pixmill {

// How many threads can run at once, by the affinity mask and the cgroup's quota as they stood at the first call.
int available_cores();

void parallel_for(int count, int threads, void (*task)(const void* context, int index), const void* context);

// Calls task(index) for each index below `count`, on the caller's thread and up to `threads` - 1 workers, and returns
// when all are done. The task must not throw. Allocates only where a worker has to be started.
template <class Task>
void parallel_for(int count, int threads, const Task& task) {
    parallel_for(
        count, threads, [](const void* context, int index) { (*static_cast<const Task*>(context))(index); }, &task);
}

}  // namespace pixmill
