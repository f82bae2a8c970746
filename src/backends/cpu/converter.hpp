// The CPU back end.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "backends/cpu/program.hpp"
#include "common/device.hpp"

namespace pixmill::cpu {

// The instruction sets that this build has and this machine runs, best first. The list is never freed.
std::span<const Device> targets();

// In bytes read and written by one call. The tests lower these to reach every path with small frames.
struct Thresholds {
    int64_t streaming = 3 << 20;  // From here on the destination would not stay in the cache anyway.
    int64_t threading = 5 << 19;  // Below this, waking a thread costs more than it saves.
    int64_t per_thread = 1 << 19;
};

class Converter {
public:
    // The plan outlives the converter. No threads means one per core, and no target the best.
    Converter(const Plan& plan, int threads, std::string_view target, Thresholds thresholds = {});

    // Safe from many threads at once, whatever their floating-point mode. Allocates nothing.
    void run(const FrameView& source, const FrameView& destination, RowRange rows) const;

    // The instruction set, the kind of kernel and the threads, in a few words.
    [[nodiscard]] std::string describe() const;

private:
    [[nodiscard]] int64_t traffic(int rows) const;
    [[nodiscard]] int threads_for(int rows) const;

    const Target& target_;
    Program program_;
    Runner runner_;
    Thresholds thresholds_;
    int threads_;
    bool flushes_denormals_;
};

}  // namespace pixmill::cpu
