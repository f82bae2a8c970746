#include "engine/background.hpp"

#include <atomic>
#include <mutex>
#include <thread>

#include "common/signals.hpp"
#include "common/stay_loaded.hpp"

#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>
#endif

namespace pixmill::stream::background {
namespace {

struct Runner {
    std::mutex mutex;
    std::thread thread;
};

std::atomic<bool> busy{false};
std::atomic<bool> ending{false};

// Never freed, since a caller may come after the static destructors.
Runner*& runner() {
    static Runner* current = [] {
#ifndef _WIN32
        // A child lacks the thread, and could not use a driver that its parent had begun to start.
        pthread_atfork(nullptr, nullptr, [] {
            if (busy.exchange(false)) ending = true;
            runner() = new Runner;
        });
#endif
        return new Runner;
    }();
    return current;
}

struct JoinAtExit {
    ~JoinAtExit() {
        ending = true;
        wait();
    }
};

// A driver that is still starting does not survive its own exit handlers, and those run before any registered earlier.
// Only the destructors of the exiting thread's own variables come before them all.
[[maybe_unused]] const bool kMainThreadJoins = [] {
#ifdef __linux__
    if (gettid() == getpid()) {
        thread_local const JoinAtExit join;
        return true;
    }
#endif
    return false;
}();

}  // namespace

bool try_start(std::function<void()> task) {
    if (busy) return false;
    static const JoinAtExit join;
    Runner& state = *runner();
    const std::unique_lock lock(state.mutex, std::try_to_lock);
    if (!lock || ending || busy.exchange(true)) return false;
    if (state.thread.joinable()) state.thread.join();
    stay_loaded();
    try {
        [[maybe_unused]] const BlockedSignals blocked;
        state.thread = std::thread([work = std::move(task)]() mutable {
            work();
            work = nullptr;  // It may be the last owner of something slow to destroy.
            busy = false;
        });
        return true;
    } catch (const std::exception&) {
        busy = false;
        return false;
    }
}

bool is_busy() { return busy; }

bool is_ending() { return ending; }

void wait() {
    Runner& state = *runner();
    const std::lock_guard lock(state.mutex);
    if (state.thread.joinable()) state.thread.join();
}

}  // namespace pixmill::stream::background
