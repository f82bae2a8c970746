// Work changes hands through atomic counters alone: workers that arrived together at a mutex would put each other to
// sleep. A caller posts its loop in a slot with so many vacancies, and each worker that takes a vacancy helps.
#include "common/thread_pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <new>
#include <span>

#include "common/fork.hpp"
#include "common/thread.hpp"
#include "common/thread_limit.hpp"
#include "common/waitable.hpp"

namespace pixmill {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kMostWorkers = 255;
constexpr int kMostLoops = 64;  // At once. Any further caller works alone.
constexpr int kCacheLine = 64;

// About what waking a thread takes, so spinning can at most double the cost of a wait.
constexpr std::chrono::microseconds kSpinTime{50};

// A loop wakes workers late if it has run for the first of these, which gets it past its cold start, and has the second
// still to go. With less left, the system calls cost as much as the help saves.
constexpr std::chrono::microseconds kLeastTimeDone{20};
constexpr std::chrono::microseconds kLeastTimeLeft{80};

// Takes one from a counter, unless it is 0.
bool take_one(std::atomic<int>& counter) {
    int count = counter;
    while (count > 0 && !counter.compare_exchange_weak(count, count - 1)) continue;
    return count > 0;
}

// False if the time ran out. Yielding lets a thread that shares this core go on.
template <class Condition>
bool spin_until(const Condition& condition) {
    for (const auto end = Clock::now() + kSpinTime; !condition(); std::this_thread::yield()) {
        if (Clock::now() > end) return false;
    }
    return true;
}

// One call of parallel_for, on the caller's stack.
struct alignas(kCacheLine) Loop {
    void (*task)(const void*, int);
    const void* context;
    int count;
    std::atomic<int> next_index{0};

    void work() {
        for (int index = next_index++; index < count; index = next_index++) task(context, index);
    }

    // False if it came to its end instead.
    bool work_until_it_proves_long() {
        const Clock::time_point start = Clock::now();
        Clock::time_point before = start;
        for (int index = next_index++; index < count; index = next_index++) {
            task(context, index);
            const Clock::time_point now = Clock::now();
            if (now - start >= kLeastTimeDone && (now - before) * (count - next_index) >= kLeastTimeLeft) return true;
            before = now;
        }
        return false;
    }
};

struct alignas(kCacheLine) Slot {
    std::atomic<bool> taken{false};
    std::atomic<int> vacancies{0};
    Waitable<int> helpers{0};  // The slot is not given up until this is 0.
    Loop* loop = nullptr;
};

class Pool {
public:
    void run(Loop& loop, int helpers, Wake wake) {
        Slot* const slot = take_slot();
        if (slot == nullptr) return loop.work();
        slot->loop = &loop;
        slot->vacancies = helpers;
        if (wake == Wake::always || Clock::now() < latest_end_.load() + kSpinTime || loop.work_until_it_proves_long()) {
            start_workers(helpers);
            wake_workers();
        }
        loop.work();
        slot->vacancies = 0;
        if (!spin_until([&] { return slot->helpers == 0; })) {
            for (int left = slot->helpers; left != 0; left = slot->helpers) slot->helpers.wait(left);
        }
        slot->taken = false;
        latest_end_ = Clock::now();
    }

private:
    Slot* take_slot() {
        for (int index = 0; index < kMostLoops; ++index) {
            if (slots_[index].taken.exchange(true)) continue;
            int used = slots_used_;
            while (used <= index && !slots_used_.compare_exchange_weak(used, index + 1)) continue;
            return &slots_[index];
        }
        return nullptr;
    }

    std::span<Slot> used_slots() { return std::span(slots_).first(slots_used_); }

    void start_workers(int wanted) {
        if (workers_ >= wanted) return;
        const std::lock_guard lock(starting_);
        for (; workers_ < wanted; ++workers_) {
            try {
                start_thread([this] { serve(); }).detach();
            } catch (const std::exception&) {
                return;  // The system has no more threads to give, so fewer share the work.
            }
            ++available_;
        }
    }

    // Until there is a worker for every vacancy.
    void wake_workers() {
        const auto vacancies = [&] {
            int sum = 0;
            for (const Slot& slot : used_slots()) sum += slot.vacancies;
            return sum;
        };
        while (vacancies() > available_ && take_one(sleeping_)) {
            ++available_;
            ++wake_ups_;
            wake_ups_.notify_one();
        }
    }

    [[noreturn]] void serve() {
        while (true) {
            if (!spin_until([&] { return help(); })) sleep();
        }
    }

    void sleep() {
        ++sleeping_;
        --available_;
        wake_workers();  // A caller may have counted on this worker a moment ago.
        while (!take_one(wake_ups_)) wake_ups_.wait(0);
    }

    // False if no loop had a vacancy.
    bool help() {
        for (Slot& slot : used_slots()) {
            if (slot.vacancies == 0) continue;
            const ThreadPermit permit(ThreadPermit::Need::optional);
            ++slot.helpers;
            const bool joined = take_one(slot.vacancies);
            if (joined) {
                --available_;
                if (permit.is_granted()) slot.loop->work();
                slot.vacancies = 0;  // No index is left, or the limit allows no more helpers.
                ++available_;
            }
            if (--slot.helpers == 0) slot.helpers.notify_all();
            if (joined) return permit.is_granted();
        }
        return false;
    }

    std::array<Slot, kMostLoops> slots_;
    alignas(kCacheLine) std::atomic<int> slots_used_{0};  // No later slot has ever been taken.
    std::atomic<int> workers_{0};
    std::mutex starting_;
    alignas(kCacheLine) std::atomic<int> available_{0};  // Workers that spin, or are about to.
    std::atomic<int> sleeping_{0};                       // And that nobody is waking.
    Waitable<int> wake_ups_{0};                          // That no sleeper has taken yet.
    alignas(kCacheLine) std::atomic<Clock::time_point> latest_end_{};
};

Pool& shared_pool() {
    return made_once([] { return Pool(); });
}

// A child has none of the workers, so it begins again with an empty pool.
[[maybe_unused]] const bool kResetInChild = on_fork([] { new (&shared_pool()) Pool; });

}  // namespace

void parallel_for(int count, int threads, Wake wake, void (*task)(const void*, int), const void* context) {
    const int helpers = std::min({within_thread_limit(threads) - 1, count - 1, kMostWorkers});
    if (helpers > 0) {
        Loop loop{.task = task, .context = context, .count = count};
        shared_pool().run(loop, helpers, wake);
    } else {
        for (int index = 0; index < count; ++index) task(context, index);
    }
}

}  // namespace pixmill
