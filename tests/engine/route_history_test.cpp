// Auto's policy, on made-up times.
#include "engine/route_history.hpp"

#include <gtest/gtest.h>

namespace pixmill::engine {
namespace {

// Gives the number of frames that went to the GPU.
int play(RouteHistory& history, int frames, double cpu_ms, double gpu_ms) {
    int on_gpu = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const Route route = history.choose();
        history.record(route, route == Route::gpu ? gpu_ms : cpu_ms);
        on_gpu += route == Route::gpu ? 1 : 0;
    }
    return on_gpu;
}

RouteHistory calibrated(double cpu_ms, double gpu_ms) {
    RouteHistory history(0.1);
    play(history, RouteHistory::kFewestFrames, cpu_ms, 0);
    history.record_calibration(gpu_ms);
    return history;
}

TEST(RouteHistory, ACpuThatBeatsTheBusNeverAsksForAGpu) {
    RouteHistory history(1);
    play(history, 3, 100, 0);  // Page faults.
    EXPECT_FALSE(history.wants_calibration());
    EXPECT_EQ(play(history, 10000, 0.9, 0), 0);
    EXPECT_FALSE(history.wants_calibration());
}

TEST(RouteHistory, CalibrationsBeginOnceThereIsSomethingToGainAndGrowRarer) {
    RouteHistory history(1);
    play(history, 19, 2, 0);
    EXPECT_FALSE(history.wants_calibration());
    play(history, 1, 2, 0);
    EXPECT_TRUE(history.wants_calibration());
    history.postpone_calibration();
    play(history, 19, 2, 0);
    EXPECT_FALSE(history.wants_calibration());
    play(history, 1, 2, 0);
    EXPECT_TRUE(history.wants_calibration());
}

TEST(RouteHistory, AFarSlowerRouteGetsNoLiveFrame) {
    RouteHistory slow_gpu = calibrated(1, 3);
    EXPECT_EQ(play(slow_gpu, 5000, 1, 3), 0);
    EXPECT_FALSE(slow_gpu.wants_calibration());
    play(slow_gpu, 10, 9, 3);
    EXPECT_TRUE(slow_gpu.wants_calibration());

    RouteHistory slow_cpu = calibrated(3, 1);
    EXPECT_EQ(play(slow_cpu, 5000, 3, 1), 5000);
}

TEST(RouteHistory, ACloseRouteGetsFewFramesAndTakesOverWhenItIsQuicker) {
    RouteHistory history = calibrated(1, 1.5);
    EXPECT_LT(play(history, 5000, 1, 1.5), 75);
    play(history, 520, 1, 0.8);
    EXPECT_GT(play(history, 5000, 1, 0.8), 4925);
}

TEST(RouteHistory, ARouteThatIsQuickerOnceItsThreadsAreAwakeTakesOver) {
    for (const int cold_frames : {1, 2, 3, 6}) {
        RouteHistory history = calibrated(1.5, 1);
        int in_a_row = 0;
        for (int frame = 0; frame < 100; ++frame) {
            const Route route = history.choose();
            const double cpu_ms = 0.7 + 0.4 * std::max(cold_frames - in_a_row, 0);
            history.record(route, route == Route::cpu ? cpu_ms : 1);
            in_a_row = route == Route::cpu ? in_a_row + 1 : 0;
        }
        EXPECT_EQ(history.quicker(), Route::cpu) << cold_frames;
    }
}

TEST(RouteHistory, ARouteThatSlowsDownIsLeftAtOnceButNotForOneHiccup) {
    RouteHistory history = calibrated(3, 1);
    play(history, 10, 3, 1);
    play(history, 1, 3, 50);
    EXPECT_EQ(history.quicker(), Route::gpu);
    EXPECT_LE(play(history, 10, 3, 50), 4);
    EXPECT_EQ(history.quicker(), Route::cpu);
}

}  // namespace
}  // namespace pixmill::engine
