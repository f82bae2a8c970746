// Auto's policy, on made-up times.
#include "engine/ledger.hpp"

#include <gtest/gtest.h>

namespace pixmill::stream {
namespace {

// Gives the number of frames that went to the GPU.
int play(Ledger& ledger, int frames, double cpu_ms, double gpu_ms) {
    int on_gpu = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const Route route = ledger.choose();
        ledger.note(route, route == Route::gpu ? gpu_ms : cpu_ms);
        on_gpu += route == Route::gpu ? 1 : 0;
    }
    return on_gpu;
}

Ledger after_trial(double cpu_ms, double gpu_ms) {
    Ledger ledger(0.1);
    play(ledger, Ledger::kFewestFrames, cpu_ms, 0);
    ledger.note_trial(gpu_ms);
    return ledger;
}

TEST(Ledger, ACpuThatBeatsTheBusNeverAsksForAGpu) {
    Ledger ledger(1);
    play(ledger, 3, 100, 0);  // Page faults.
    EXPECT_FALSE(ledger.wants_survey());
    EXPECT_EQ(play(ledger, 10000, 0.9, 0), 0);
    EXPECT_FALSE(ledger.wants_survey());
}

TEST(Ledger, SurveysBeginOnceThereIsSomethingToGainAndGrowRarer) {
    Ledger ledger(1);
    play(ledger, 19, 2, 0);
    EXPECT_FALSE(ledger.wants_survey());
    play(ledger, 1, 2, 0);
    EXPECT_TRUE(ledger.wants_survey());
    ledger.note_survey();
    play(ledger, 19, 2, 0);
    EXPECT_FALSE(ledger.wants_survey());
    play(ledger, 1, 2, 0);
    EXPECT_TRUE(ledger.wants_survey());
}

TEST(Ledger, AFarSlowerRouteGetsNoLiveFrame) {
    Ledger slow_gpu = after_trial(1, 3);
    EXPECT_EQ(play(slow_gpu, 5000, 1, 3), 0);
    EXPECT_FALSE(slow_gpu.wants_survey());
    play(slow_gpu, 10, 9, 3);
    EXPECT_TRUE(slow_gpu.wants_survey());

    Ledger slow_cpu = after_trial(3, 1);
    EXPECT_EQ(play(slow_cpu, 5000, 3, 1), 5000);
}

TEST(Ledger, ACloseRivalGetsFewFramesAndTakesOverWhenItIsQuicker) {
    Ledger ledger = after_trial(1, 1.5);
    EXPECT_LT(play(ledger, 5000, 1, 1.5), 75);
    play(ledger, 520, 1, 0.8);
    EXPECT_GT(play(ledger, 5000, 1, 0.8), 4925);
}

TEST(Ledger, ALeaderThatSlowsDownIsLeftAtOnceButNotForOneHiccup) {
    Ledger ledger = after_trial(3, 1);
    play(ledger, 10, 3, 1);
    play(ledger, 1, 3, 50);
    EXPECT_EQ(ledger.leader(), Route::gpu);
    EXPECT_LE(play(ledger, 10, 3, 50), 4);
    EXPECT_EQ(ledger.leader(), Route::cpu);
}

}  // namespace
}  // namespace pixmill::stream
