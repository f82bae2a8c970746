// An atomic that threads wait on.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace pixmill {

#if defined(__GLIBCXX__) && !defined(_GLIBCXX_HAVE_PLATFORM_WAIT)
// Without futexes, as on Windows, GCC 12's std::atomic::wait looks at the value before it takes its mutex. A thread
// then misses a notification that comes in between, and sleeps for ever.
template <class T>
class Waitable : public std::atomic<T> {
public:
    using std::atomic<T>::atomic;
    using std::atomic<T>::operator=;

    void wait(T old) const {
        Waiters& waiters = own_waiters();
        std::unique_lock lock(waiters.mutex);
        waiters.changed.wait(lock, [&] { return this->load() != old; });
    }

    void notify_all() {
        Waiters& waiters = own_waiters();
        const std::lock_guard lock(waiters.mutex);
        waiters.changed.notify_all();
    }

    void notify_one() { notify_all(); }  // The one that woke might be waiting on another atomic.

private:
    struct Waiters {
        std::mutex mutex;
        std::condition_variable changed;
    };

    // Shared among atomics and never destroyed, since workers still wait while the process exits.
    Waiters& own_waiters() const {
        static auto& all = *new std::array<Waiters, 31>;
        return all[reinterpret_cast<uintptr_t>(this) / sizeof(T) % all.size()];
    }
};
#else
template <class T>
using Waitable = std::atomic<T>;
#endif

}  // namespace pixmill
