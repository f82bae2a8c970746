// What keeps pixmill usable in a forked child, which has its parent's memory but only the thread that called fork.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace pixmill {

// Differs between a process and each of its ancestors. Never 0.
int process_generation();

// Remembers the process that made an object, for objects whose threads or driver handles a child does not have.
class ProcessMark {
public:
    [[nodiscard]] bool is_inherited() const { return generation_ != process_generation(); }

private:
    int generation_ = process_generation();
};

// Remembers the process that started a driver. No GPU driver works in a child of that process.
class DriverMark {
public:
    // Call before each use of the driver. Throws Status::unavailable if it is inherited.
    void claim(const char* driver_name);

    // For a driver that failed to start, so that a child gets the real reason.
    void release() { generation_ = 0; }

    [[nodiscard]] bool is_inherited() const { return generation_ != 0 && generation_ != process_generation(); }

private:
    std::atomic<int> generation_{0};
};

// A mutex that is never locked in a new child, because fork waits for it. Objects share these, so hold one briefly, and
// take no other lock meanwhile.
std::mutex& fork_safe_mutex();

// A value that is made on first use and never freed. A function's static variable would leave a child waiting for ever
// if another thread was making it during the fork. Here, threads that race each make one, and all get the first.
template <class Make>
auto& made_once(Make make) {
    using Value = decltype(make());
    static constinit std::atomic<Value*> kept{nullptr};  // One for each lambda.
    Value* first = kept;
    if (first != nullptr) return *first;
    std::unique_ptr<Value> made(new Value(make()));
    return kept.compare_exchange_strong(first, made.get()) ? *made.release() : *first;
}

// In place of deleting an inherited object whose destructor would wait for threads or call a driver. Its memory stays
// reachable, so that leak checkers do not report it.
void abandon(const void* object) noexcept;

// Has `reset` called in each new child. The result lets a static initialiser call this.
bool on_fork(void (*reset)());

}  // namespace pixmill
