// The process's limit on threads, and what happens when the system has none to give.
#include "common/thread_limit.hpp"

#include <pthread.h>

#include <deque>
#include <filesystem>
#include <latch>

#include "common/thread.hpp"
#include "common/thread_pool.hpp"
#include "engine/stand_in_test.hpp"

namespace pixmill::test {
namespace {

class ThreadLimits : public StandInTest {
protected:
    ~ThreadLimits() override { set_thread_limit(0); }
};

int64_t threads_in_process() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), std::filesystem::directory_iterator());
}

// The most threads that worked at once, while several of pixmill's own each ran loops that asked for many.
int most_at_once(int own_threads) {
    std::atomic<int> inside{0};
    std::atomic<int> most{0};
    const auto work = [&](int) {
        const int now = ++inside;
        for (int seen = most; seen < now && !most.compare_exchange_weak(seen, now);) continue;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        --inside;
    };
    std::vector<std::thread> threads;
    while (std::ssize(threads) < own_threads) {
        threads.push_back(start_thread([&] {
            for (int round = 0; round < 10; ++round) {
                const ThreadPermit permit;
                parallel_for(24, 8, work);
            }
        }));
    }
    for (std::thread& thread : threads) thread.join();
    return most;
}

TEST_F(ThreadLimits, HoldsOverAllOfPixmillsThreadsTogether) {
    EXPECT_GT(most_at_once(5), 3);
    for (const int limit : {1, 2, 3}) {
        set_thread_limit(limit);
        EXPECT_LE(most_at_once(5), limit);
    }
}

TEST_F(ThreadLimits, TheWholeLimitIsUsed) {
    set_thread_limit(3);
    const ThreadPermit permit;
    std::latch everyone(3);
    std::atomic<int> met{0};
    parallel_for(3, 8, [&](int) {
        everyone.arrive_and_wait();
        ++met;
    });
    EXPECT_EQ(met, 3);
}

TEST_F(ThreadLimits, ALoopThatProvesLongGetsWorkersAfterAll) {
    in_fresh_process([] {
        std::latch both(2);
        std::atomic<int> helped{0};
        const auto task = [&](int index) {
            if (index == 0) return std::this_thread::sleep_for(std::chrono::milliseconds(1));
            helped += is_own_thread() ? 1 : 0;
            both.arrive_and_wait();
        };
        parallel_for(3, 2, task, Wake::if_busy);
        EXPECT_EQ(helped, 1);
    });
}

TEST_F(ThreadLimits, TheApplicationsThreadsNeverWaitButLeaveNoRoomForWorkers) {
    set_thread_limit(2);
    std::latch everyone(4);
    std::atomic<int> helped{0};
    std::vector<std::jthread> callers(4);
    std::latch done(4);
    for (std::jthread& caller : callers) {
        caller = std::jthread([&] {
            const ThreadPermit permit;
            everyone.arrive_and_wait();
            parallel_for(50, 2, [&](int) {
                helped += is_own_thread() ? 1 : 0;
                std::this_thread::sleep_for(std::chrono::microseconds(100));
            });
            done.arrive_and_wait();
        });
    }
    callers.clear();
    EXPECT_EQ(helped, 0);
}

TEST_F(ThreadLimits, QueuesTakeTurnsAndAllFinish) {
    set_thread_limit(1);
    std::deque<StoredCase> stored;
    std::vector<Queue> queues;
    for (const Backend backend : {Backend::cpu, Backend::reference, Backend::cuda, Backend::cuda}) {
        Queue& queue = queues.emplace_back(converter_for(usual_case(), {.backend = backend, .threads = 4}));
        for (const Storage storage : {Storage::pageable, Storage::pinned, Storage::pageable}) {
            stored.emplace_back(usual_case(), storage, storage);
            queue.submit(stored.back().source(), stored.back().destination());
        }
    }
    queues.clear();
    for (const StoredCase& each : stored) EXPECT_EQ(each.difference(), "");
}

TEST_F(ThreadLimits, TheEnvironmentLimitsConvertersStagingAndQueues) {
    in_fresh_process([] {
        setenv("PIXMILL_THREADS", " 2\r\n", 1);
        devices(Backend::cuda);
        const int64_t before = threads_in_process();
        const Case large = plain_case({"rgba", 2048, 1024}, {"bgra", 2048, 1024});
        const CaseFrames frames(large);
        converter_for(large, {.backend = Backend::cpu, .threads = 8})(frames.source.frame(),
                                                                      frames.destination.frame());
        EXPECT_EQ(check_mix(usual_case(), 0), "");
        EXPECT_EQ(threads_in_process(), before + 1);
        const Queue queue(converter_for(usual_case(), {.backend = Backend::cuda}));
        EXPECT_EQ(threads_in_process(), before + 3);
        EXPECT_EQ(thread_limit(), 2);
    });
}

TEST_F(ThreadLimits, ABadValueIsNamedAndTheCallOverridesIt) {
    in_fresh_process([] {
        setenv("PIXMILL_THREADS", "four\x1B", 1);
        EXPECT_TRUE(
            fails(Status::invalid_argument, "PIXMILL_THREADS is 'four?'", [] { converter_for(usual_case(), {}); }));
        set_thread_limit(4);
        EXPECT_EQ(failure_of([] { converter_for(usual_case(), {}); }).status(), Status::ok);
    });
    for (const char* none : {"", " ", "0"}) EXPECT_EQ(parse_thread_limit(none), 0);
    for (const char* four : {"4", "04", "\t4 ", "+4"}) EXPECT_EQ(parse_thread_limit(four), 4);
    for (const char* bad : {"-1", "2.5", "4,2", "4 4", "+", "99999999999"}) {
        EXPECT_TRUE(fails(Status::invalid_argument, bad, [&] { parse_thread_limit(bad); }));
    }
    EXPECT_TRUE(fails(Status::invalid_argument, "negative", [] { set_thread_limit(-1); }));
}

TEST_F(ThreadLimits, WithoutThreadsAQueueSaysWhyAndAConverterWorksAlone) {
    in_fresh_process([] {
        pthread_attr_t huge_stacks;
        pthread_attr_init(&huge_stacks);
        pthread_attr_setstacksize(&huge_stacks, size_t{1} << 50);
        pthread_setattr_default_np(&huge_stacks);
        pthread_attr_destroy(&huge_stacks);
        const Case large = plain_case({"rgba", 1024, 1024}, {"bgra", 1024, 1024});
        EXPECT_TRUE(fails(Status::out_of_memory, "limit on threads", [&] { return Queue(converter_for(large, {})); }));
        EXPECT_EQ(run(large, {.threads = 4}).destination.difference_from(run(large, {.threads = 1}).destination), "");
    });
}

}  // namespace
}  // namespace pixmill::test
