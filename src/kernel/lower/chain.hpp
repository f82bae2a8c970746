// Fuses a plan's stages. A thread computes, in registers, every sample between two stages that its tile needs; those
// beside the tile are computed by its neighbours as well.
#pragma once

#include <map>
#include <tuple>

#include "kernel/light/steps.hpp"
#include "kernel/lower/samples.hpp"
#include "kernel/lower/thread.hpp"

namespace pixmill::kernel {

// Throws Status::unsupported, with the cause, unless the stages can run as one kernel.
void check_fusable(const Plan& plan);

// The results of a stage that is not the last. Code is written for a sample when it is first asked for.
class StageResults : public Samples {
public:
    StageResults(Thread& thread, const Stage& stage, Samples& source, StepWriter& steps)
        : thread_(thread), stage_(stage), source_(source), steps_(steps) {}

    Bits sample(const Input& input, int x, int y) override;
    [[nodiscard]] bool are_finite() const override { return (&stage_ + 1)->source_is_finite; }

private:
    const Bits& result(int component, int x, int y);

    Thread& thread_;
    const Stage& stage_;
    Samples& source_;
    StepWriter& steps_;
    std::map<std::tuple<int, int, int>, Bits> results_;
};

}  // namespace pixmill::kernel
