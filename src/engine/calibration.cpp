#include "engine/calibration.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "common/exit.hpp"
#include "common/stopwatch.hpp"
#include "common/thread_limit.hpp"
#include "common/thread_pool.hpp"
#include "frame/packing.hpp"

namespace pixmill::engine {
namespace {

using backends::Access;

constexpr double kNever = std::numeric_limits<double>::infinity();

// The shortest of a few, since live frames compete for the cores meanwhile.
template <class Step>
double shortest_ms(const Step& step) {
    constexpr int kRounds = 5;
    double shortest = kNever;
    for (int round = 0; round < kRounds && !is_exiting(); ++round) {
        const Stopwatch watch;
        step();
        shortest = std::min(shortest, watch.ms());
    }
    return shortest;
}

// Samples that show a GPU's mistakes in any format. Random bytes cover integers and the odd floats, but few of them are
// floats in the picture's range; any float made of the bytes 0x38 to 0x3F is. Zeros show a wrong sign of zero.
void fill_with_test_samples(std::span<std::byte> bytes) {
    constexpr size_t kRunBytes = 256;
    constexpr size_t kPeriodBytes = 3 * 251 * kRunBytes;
    constexpr std::array<std::pair<unsigned, unsigned>, 3> kMasksAndBases{{{0xFF, 0}, {0x07, 0x38}, {0, 0}}};
    std::minstd_rand random;
    for (size_t at = 0; at < std::min(bytes.size(), kPeriodBytes); ++at) {
        const auto [mask, base] = kMasksAndBases[at / kRunBytes % kMasksAndBases.size()];
        bytes[at] = static_cast<std::byte>((random() >> 8 & mask) | base);
    }
    for (size_t at = kPeriodBytes; at < bytes.size(); at += kPeriodBytes) {
        std::memcpy(&bytes[at], bytes.data(), std::min(kPeriodBytes, bytes.size() - at));
    }
}

class ScratchFrame {
public:
    ScratchFrame(const Side& side, Access access, const backends::GpuDriver& driver, int device) : packing_(side) {
        if (packing_.bytes() == 0) return;
        memory_ = access == Access::pinned ? driver.allocate_pinned(device, packing_.bytes())
                                           : allocate_pageable(packing_.bytes());
        std::ranges::fill(bytes(), std::byte{0xA5});
    }

    [[nodiscard]] std::span<std::byte> bytes() const { return {memory_.get(), static_cast<size_t>(packing_.bytes())}; }
    [[nodiscard]] FrameView view() const { return packing_.view(memory_.get()); }

private:
    Packing packing_;
    std::shared_ptr<std::byte> memory_;
};

}  // namespace

double bus_floor_ms(const Plan& plan) {
    constexpr double kBytesPerMs = 64e6;  // Sixteen lanes of PCIe 5, each way at once.
    constexpr double kRoundTripMs = 0.02;
    const int64_t bytes = std::max(Packing(plan.source).bytes(), Packing(plan.destination).bytes());
    return kRoundTripMs + static_cast<double>(bytes) / kBytesPerMs;
}

double time_staging(const Plan& plan, backends::Accesses accesses, int threads) {
    constexpr int64_t kChunkBytes = 64 << 10;
    constexpr int64_t kMostChunks = 512;
    const int64_t bytes = (accesses.source == Access::staged ? Packing(plan.source).bytes() : 0) +
                          (accesses.destination == Access::staged ? Packing(plan.destination).bytes() : 0);
    const int64_t chunks = std::min(bytes / kChunkBytes, kMostChunks);
    if (chunks == 0) return 0;
    std::vector<std::byte> memory(2 * chunks * kChunkBytes);
    const ThreadPermit permit;
    const double ms = shortest_ms([&] {
        parallel_for(static_cast<int>(chunks), threads, [&](int chunk) {
            std::memcpy(&memory[(chunks + chunk) * kChunkBytes], &memory[chunk * kChunkBytes], kChunkBytes);
        });
    });
    return ms * static_cast<double>(bytes) / static_cast<double>(chunks * kChunkBytes);
}

double time_gpu(const Plan& plan, backends::Accesses accesses, const transfer::Executor& gpu,
                const transfer::Executor& cpu, int device) {
    if (is_exiting()) return kNever;
    const backends::GpuDriver& driver = *gpu.provider().gpu();
    const ScratchFrame source(plan.source, accesses.source, driver, device);
    const ScratchFrame result(plan.destination, accesses.destination, driver, device);
    const ScratchFrame expected(plan.destination, Access::staged, driver, device);
    fill_with_test_samples(source.bytes());
    const Job job{.source = source.view(), .destination = result.view(), .rows = {0, plan.destination.height}};
    gpu.reserve_lanes(job, device);
    const double ms = shortest_ms([&] { gpu.run(job, {.device = device, .may_add_lanes = false}); });
    if (is_exiting()) return kNever;

    cpu.run({.source = job.source, .destination = expected.view(), .rows = job.rows}, {});
    if (std::memcmp(result.bytes().data(), expected.bytes().data(), result.bytes().size()) != 0) {
        fail(Status::device, "the ", gpu.provider().id(), " driver of ", gpu.provider().device(device).name,
             " converted a test frame wrongly");
    }
    return ms;
}

}  // namespace pixmill::engine
