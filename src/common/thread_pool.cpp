#include "common/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "common/signals.hpp"
#include "common/stay_loaded.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace pixmill {
namespace {

constexpr int kMostWorkers = 255;

// One call of parallel_for. It lives on the caller's stack.
struct Loop {
    void (*task)(const void*, int);
    const void* context;
    int count;
    int vacancies;  // Workers that may still join.
    std::atomic<int> next_index{0};
    std::atomic<int> helpers{0};
    Loop* later = nullptr;

    void work() {
        for (int index = next_index++; index < count; index = next_index++) task(context, index);
    }
};

class Pool {
public:
    void run(Loop& loop) {
        offer(loop);
        loop.work();
        std::unique_lock lock(mutex_);
        withdraw(loop);
        // The helpers are on their last index, which usually ends sooner than a sleeping thread could wake.
        lock.unlock();
        for (int turn = 0; turn < 200 && loop.helpers != 0; ++turn) std::this_thread::yield();
        lock.lock();
        helper_left_.wait(lock, [&] { return loop.helpers == 0; });
    }

    // From here on, callers do all of their own work.
    void stop() {
        {
            const std::lock_guard lock(mutex_);
            stopped_ = true;
        }
        offered_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

private:
    void offer(Loop& loop) {
        const int wanted = loop.vacancies;
        bool wants_all = false;
        {
            const std::lock_guard lock(mutex_);
            if (!stopped_) hire(wanted);
            Loop** end = &first_;
            while (*end != nullptr) end = &(*end)->later;
            *end = &loop;
            wants_all = wanted >= static_cast<int>(workers_.size());
        }
        if (wants_all) {
            offered_.notify_all();
        } else {
            for (int woken = 0; woken < wanted; ++woken) offered_.notify_one();
        }
    }

    void withdraw(const Loop& loop) {
        Loop** link = &first_;
        while (*link != nullptr && *link != &loop) link = &(*link)->later;
        if (*link != nullptr) *link = loop.later;
    }

    void hire(int wanted) {
        if (static_cast<int>(workers_.size()) >= wanted) return;
        [[maybe_unused]] const BlockedSignals blocked;
        try {
            while (static_cast<int>(workers_.size()) < wanted) workers_.emplace_back([this] { serve(); });
        } catch (const std::exception&) {
            return;  // The system has no more threads to give; the work is shared among fewer.
        }
    }

    void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
            offered_.wait(lock, [&] { return stopped_ || first_ != nullptr; });
            if (stopped_) return;
            Loop& loop = *first_;
            ++loop.helpers;
            if (--loop.vacancies == 0) withdraw(loop);
            lock.unlock();
            loop.work();
            lock.lock();
            withdraw(loop);
            if (--loop.helpers == 0) helper_left_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable offered_;
    std::condition_variable helper_left_;
    std::vector<std::thread> workers_;
    Loop* first_ = nullptr;  // The loops with vacancies, oldest first.
    bool stopped_ = false;
};

// Never freed, since a caller may come after the static destructors.
std::atomic<Pool*> current_pool{nullptr};

#ifdef _WIN32
// Windows ends the workers with the process, perhaps while one holds the lock.
struct PoolLifetime {
    PoolLifetime() { stay_loaded(); }
};
#else
// Ends the workers before the library's code is unloaded.
struct PoolLifetime {
    PoolLifetime() {
        // A child has none of the workers and may have inherited a held lock, so it starts a pool of its own.
        pthread_atfork(nullptr, nullptr, [] { current_pool = nullptr; });
    }
    ~PoolLifetime() {
        if (Pool* const pool = current_pool) pool->stop();
    }
    PoolLifetime(const PoolLifetime&) = delete;
    PoolLifetime& operator=(const PoolLifetime&) = delete;
};
#endif

Pool& shared_pool() {
    static const PoolLifetime lifetime;
    Pool* pool = current_pool;
    if (pool != nullptr) return *pool;
    auto* const made = new Pool;
    if (current_pool.compare_exchange_strong(pool, made)) return *made;
    delete made;
    return *pool;
}

}  // namespace

void parallel_for(int count, int threads, void (*task)(const void*, int), const void* context) {
    const int helpers = std::min({threads - 1, count - 1, kMostWorkers});
    Loop loop{.task = task, .context = context, .count = count, .vacancies = helpers};
    if (helpers > 0) {
        shared_pool().run(loop);
    } else {
        loop.work();
    }
}

}  // namespace pixmill
