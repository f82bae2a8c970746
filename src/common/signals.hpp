// For starting threads of our own.
#pragma once

#ifndef _WIN32
#include <pthread.h>

#include <csignal>
#endif

namespace pixmill {

// A thread inherits its creator's signal mask, and the application's signals belong on its own threads.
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

}  // namespace pixmill
