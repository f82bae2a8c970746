// The thread pool, and the count of cores that it goes by.
#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "common/cores.hpp"
#include "common/thread_pool.hpp"
#include "common/waitable.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace pixmill::cpu {
namespace {

// Returns only if that many threads take part at once.
void meet(int threads) {
    Waitable<int> missing{threads};
    parallel_for(threads, threads, [&](int) {
        if (--missing == 0) missing.notify_all();
        for (int left = missing; left != 0; left = missing) missing.wait(left);
    });
}

bool visits_each_index_once(int count, int threads) {
    std::vector<int> visits(count);
    parallel_for(count, threads, [&](int index) { ++visits[index]; });
    return visits == std::vector<int>(count, 1);
}

// Each thread depends on every notification of the other, so one that is missed stops both.
TEST(Waitable, TwoThreadsTakeTurns) {
    constexpr int kTurns = 10000;
    Waitable<int> turn{0};
    const auto play = [&](int first) {
        for (int own = first; own < kTurns; own += 2) {
            turn.wait(own - 1);
            EXPECT_EQ(turn++, own);
            turn.notify_one();
        }
    };
    std::thread other(play, 1);
    play(0);
    other.join();
    EXPECT_EQ(turn, kTurns);
}

TEST(ThreadPool, VisitsEachIndexOnce) {
    for (const int threads : {1, 2, 5}) {
        for (const int count : {0, 1, 2, 7, 1000}) EXPECT_TRUE(visits_each_index_once(count, threads));
    }
}

TEST(ThreadPool, UsesNoMoreThreadsThanAskedFor) {
    meet(6);
    std::atomic<int> inside{0};
    std::atomic<bool> crowded{false};
    parallel_for(500, 2, [&](int) {
        if (++inside > 2) crowded = true;
        std::this_thread::yield();
        --inside;
    });
    EXPECT_FALSE(crowded);
}

TEST(ThreadPool, IsSharedByConcurrentAndNestedCallers) {
    std::atomic<int> failures{0};
    std::vector<std::thread> callers(4);
    for (std::thread& caller : callers) {
        caller = std::thread([&] {
            for (int round = 0; round < 50; ++round) {
                parallel_for(3, 3, [&](int) { failures += visits_each_index_once(20, 4) ? 0 : 1; });
            }
        });
    }
    for (std::thread& caller : callers) caller.join();
    EXPECT_EQ(failures, 0);
}

#ifndef _WIN32
[[noreturn]] void exit_as_a_forked_child_does() {
    meet(3);
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        meet(3);
        std::exit(0);  // With the static destructors, which join the workers.
    }
    int status = -1;
    std::exit(waitpid(child, &status, 0) == child && status == 0 ? 0 : 1);
}

// In a new process: the scratch that earlier tests gave the workers has no owner in a child, and would count as leaked.
TEST(ThreadPool, WorksAndExitsInAForkedChild) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "ThreadSanitizer cannot start threads after a fork";
#endif
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    EXPECT_EXIT(exit_as_a_forked_child_does(), testing::ExitedWithCode(0), "");
}

class Cgroups : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove_all(root_); }

    void write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((root_ / name).parent_path());
        std::ofstream(root_ / name) << text;
    }
    [[nodiscard]] std::optional<int> cores() const { return cgroup_cores(root_ / "membership", root_); }

private:
    std::filesystem::path root_ = testing::TempDir() + "pixmill-cgroups-" + std::to_string(getpid());
};

TEST_F(Cgroups, TheTightestQuotaOfAGroupAndItsParentsCounts) {
    EXPECT_EQ(cores(), std::nullopt);
    write("membership", "0::/outer/inner\n");
    write("outer/inner/cpu.max", "max 100000\n");
    EXPECT_EQ(cores(), std::nullopt);
    write("cpu.max", "800000 100000\n");
    EXPECT_EQ(cores(), 8);
    write("outer/cpu.max", "250000 100000\n");
    EXPECT_EQ(cores(), 3);
}

TEST_F(Cgroups, VersionOneIsReadToo) {
    write("membership", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
    write("cpu/other/cpu.cfs_quota_us", "100000\n");
    write("cpu/other/cpu.cfs_period_us", "100000\n");
    write("cpu/job/cpu.cfs_quota_us", "-1\n");
    write("cpu/job/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(cores(), std::nullopt);
    write("cpu/job/cpu.cfs_quota_us", "200000\n");
    EXPECT_EQ(cores(), 2);
}
#endif

}  // namespace
}  // namespace pixmill::cpu
