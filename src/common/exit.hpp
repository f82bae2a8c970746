// The end of the process. GPU drivers shut down in exit handlers and crash a thread that is still inside them, so exit
// first waits for pixmill's work. The library is never unloaded before that, since its threads and the drivers' live
// on.
#pragma once

#include <utility>

#include "common/fork.hpp"

namespace pixmill {

// Whether some thread has called exit, or returned from main.
bool is_exiting();

// Exit waits while one of these exists, unless it was made after exit began. Any thread may destroy it.
class PendingWork {
public:
    PendingWork();
    ~PendingWork();
    PendingWork(PendingWork&& other) noexcept
        : process_(other.process_), counted_(std::exchange(other.counted_, false)) {}
    PendingWork& operator=(PendingWork&& other) noexcept {
        std::swap(process_, other.process_);
        std::swap(counted_, other.counted_);
        return *this;
    }

private:
    ProcessMark process_;
    bool counted_ = false;
};

// Covers a thread's calls to a GPU driver. Once exit has begun, it throws Status::unavailable on the application's
// other threads. The exiting thread may go on, as may pixmill's own, whose work was accepted before.
class DriverScope {
public:
    DriverScope();
    ~DriverScope();
    DriverScope(const DriverScope&) = delete;
    DriverScope& operator=(const DriverScope&) = delete;

private:
    PendingWork work_;
};

// Exit handlers run in the reverse order of their registration. Call this once a driver, a device or a queue has
// started, to put the wait ahead of all handlers and static destructors so far.
void register_exit_wait();

}  // namespace pixmill
