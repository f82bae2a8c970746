#include "common/fork.hpp"

#include <array>
#include <new>

#include "common/text.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace pixmill {
namespace {

struct alignas(64) PaddedMutex {
    std::mutex mutex;
};

using Mutexes = std::array<PaddedMutex, 32>;

Mutexes& mutexes() {
    return made_once([] { return Mutexes(); });
}

std::atomic<int> generation{1};

#ifndef _WIN32
void lock_all() {
    for (PaddedMutex& each : mutexes()) each.mutex.lock();
}

void unlock_all() {
    for (PaddedMutex& each : mutexes()) each.mutex.unlock();
}

[[maybe_unused]] const int kRegistered = pthread_atfork(lock_all, unlock_all, [] {
    ++generation;
    unlock_all();
});
#endif

}  // namespace

int process_generation() { return generation; }

void DriverMark::claim(const char* driver_name) {
    if (generation_ == 0) generation_ = process_generation();
    if (!is_inherited()) return;
    fail(Status::unavailable, driver_name,
         " cannot be used in a process that was forked after it had started; use the CPU here, or start the child with "
         "exec or spawn");
}

std::mutex& fork_safe_mutex() {
    static constinit std::atomic<size_t> next{0};
    return mutexes()[next++ % mutexes().size()].mutex;
}

void abandon(const void* object) noexcept {
    struct Node {
        const void* object;
        const Node* next;
    };
    static constinit std::atomic<const Node*> latest{nullptr};
    if (auto* node = new (std::nothrow) Node{object, nullptr}) node->next = latest.exchange(node);
}

bool on_fork([[maybe_unused]] void (*reset)()) {
#ifndef _WIN32
    pthread_atfork(nullptr, nullptr, reset);
#endif
    return true;
}

}  // namespace pixmill
