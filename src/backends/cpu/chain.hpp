// A plan's stages on one thread. They hand over strips of rows that stay in the cache, never a whole frame.
#pragma once

#include "backends/cpu/scratch.hpp"

namespace pixmill::cpu {

class Chain {
public:
    // The plan outlives the chain.
    Chain(const Plan& plan, const Target& target);

    [[nodiscard]] const std::vector<std::vector<Program>>& programs() const { return programs_; }

    // Allocates only where the thread's strips have to grow, which takes a plan of several stages.
    void run(const FrameView& source, const FrameView& destination, RowRange rows, Stores stores,
             Scratch& scratch) const;

private:
    void run_stage(size_t index, const FrameView& source, const FrameView& destination, RowRange rows,
                   Stores stores) const;

    // The rows of a stage's destination, in whole chroma rows, that the later stages need.
    [[nodiscard]] RowRange rows_needed(size_t index, RowRange rows) const;

    const Plan& plan_;
    Runner runner_;
    std::vector<std::vector<Program>> programs_;  // By stage.
    int strip_rows_ = 0;
};

}  // namespace pixmill::cpu
