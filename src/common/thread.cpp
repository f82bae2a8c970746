#include "common/thread.hpp"

#include <system_error>

#include "common/text.hpp"

#ifndef _WIN32
#include <pthread.h>

#include <csignal>
#endif

namespace pixmill {
namespace {

thread_local bool own_thread = false;

// A new thread inherits the signal mask of the one that starts it.
class BlockedSignals {
public:
#ifndef _WIN32
    BlockedSignals() {
        sigset_t blocked;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
        pthread_sigmask(SIG_BLOCK, &blocked, &saved_);
    }
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;

private:
    sigset_t saved_{};
#endif
};

}  // namespace

std::thread start_thread(std::function<void()> body) {
    try {
        [[maybe_unused]] const BlockedSignals blocked;
        return std::thread([work = std::move(body)] {
            own_thread = true;
            work();
        });
    } catch (const std::system_error& error) {
        fail(Status::out_of_memory, "a thread could not be started (", error.what(),
             "): the process has reached its limit on threads (ulimit -u, or a container's pids.max) or has no memory "
             "left for the thread's stack (ulimit -v)");
    }
}

bool is_own_thread() { return own_thread; }

}  // namespace pixmill
