#include "engine/trials.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

#include "common/stopwatch.hpp"
#include "common/thread_pool.hpp"
#include "engine/background.hpp"
#include "engine/memory.hpp"
#include "frame/packing.hpp"

namespace pixmill::stream {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// The shortest of a few, since live frames compete for the cores meanwhile.
template <class Step>
double shortest_ms(const Step& step) {
    constexpr int kRounds = 5;
    double shortest = kNever;
    for (int round = 0; round < kRounds && !background::is_ending(); ++round) {
        const Stopwatch watch;
        step();
        shortest = std::min(shortest, watch.ms());
    }
    return shortest;
}

}  // namespace

double bus_floor_ms(const Plan& plan) {
    constexpr double kBytesPerMs = 64e6;  // Sixteen lanes of PCIe 5, each way at once.
    constexpr double kRoundTripMs = 0.02;
    const int64_t bytes = std::max(Packing(plan.source).bytes(), Packing(plan.destination).bytes());
    return kRoundTripMs + static_cast<double>(bytes) / kBytesPerMs;
}

double time_staging(const Plan& plan, Pinning pinning, int threads) {
    constexpr int64_t kChunkBytes = 64 << 10;
    constexpr int64_t kMostChunks = 512;
    const int64_t bytes = (pinning.source ? 0 : Packing(plan.source).bytes()) +
                          (pinning.destination ? 0 : Packing(plan.destination).bytes());
    const int64_t chunks = std::min(bytes / kChunkBytes, kMostChunks);
    if (chunks == 0) return 0;
    std::vector<std::byte> memory(2 * chunks * kChunkBytes);
    const double ms = shortest_ms([&] {
        parallel_for(static_cast<int>(chunks), threads, [&](int chunk) {
            std::memcpy(&memory[(chunks + chunk) * kChunkBytes], &memory[chunk * kChunkBytes], kChunkBytes);
        });
    });
    return ms * static_cast<double>(bytes) / static_cast<double>(chunks * kChunkBytes);
}

double time_gpu(const Plan& plan, Pinning pinning, const Gpu& gpu, int device) {
    if (background::is_ending()) return kNever;
    gpu.warm_up(device, pinning);
    std::vector<std::shared_ptr<std::byte>> held;
    const auto scratch = [&](const Side& side, bool pinned) -> FrameView {
        const Packing packing(side);
        if (packing.bytes() == 0) return {};
        held.push_back(pinned ? gpu.allocate_pinned(device, packing.bytes()) : allocate_pageable(packing.bytes()));
        std::memset(held.back().get(), 0, packing.bytes());
        return packing.view(held.back().get());
    };
    if (background::is_ending()) return kNever;
    const Job job{.source = scratch(plan.source, pinning.source),
                  .destination = scratch(plan.destination, pinning.destination),
                  .rows = {0, plan.destination.height}};
    return shortest_ms([&] { gpu.run(job, {.device = device, .warm_only = true}); });
}

}  // namespace pixmill::stream
