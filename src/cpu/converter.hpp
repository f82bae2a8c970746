// The CPU back end.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/device.hpp"
#include "plan/plan.hpp"

namespace pixmill::cpu {

// The instruction sets that this build has and this machine runs, best first. The list is never freed.
std::span<const Device> targets();

class Converter {
public:
    // The plan outlives the converter. No threads means one per core, and no target the best.
    Converter(const Plan& plan, int threads, std::string_view target);

    // Safe from many threads at once, whatever their floating-point mode. Allocates nothing.
    void run(const FrameView& source, const FrameView& destination, RowRange rows) const;

    // The instruction set, the kind of kernel and the threads, in a few words.
    [[nodiscard]] std::string describe() const;

private:
    const Plan& plan_;
};

}  // namespace pixmill::cpu
