// A plan's stages on one thread. They hand over strips of rows that stay in the cache, never a whole frame.
#pragma once

#include <functional>

#include "backends/cpu/scratch.hpp"
#include "backends/cpu/step_kernels.hpp"

namespace pixmill::cpu {

// The stage for only these pixels of its destination, which are whole blocks and chroma samples of it.
Stage stage_within(Stage stage, Region cells);

class Chain {
public:
    // Writes rows of the first stage's destination.
    using FirstStage = std::function<void(const FrameView& to, RowRange rows)>;

    // It makes `cells` of the destination, and counts all rows and columns from their corner. The plan outlives it.
    // After a resampling, the first stage is the caller's to run.
    Chain(const Plan& plan, Region cells, const Target& target);

    [[nodiscard]] const std::vector<std::vector<Program>>& programs() const { return programs_; }
    [[nodiscard]] RowRange first_rows(RowRange rows) const { return rows_needed(stages_, 0, rows); }

    // Allocates only where the thread's strips have to grow, which takes a plan of several stages.
    void run(const FrameView& source, const FrameView& destination, RowRange rows, Stores stores,
             Scratch& scratch) const;

    // For several stages. What the first leaves outside the picture is replaced by the picture's edges.
    // The source, if given, is only prefetched.
    void run(const FirstStage& first, Region picture, const FrameView& destination, RowRange rows, Stores stores,
             Scratch& scratch, const FrameView* source = nullptr) const;

private:
    void run_stage(size_t index, const FrameView& source, const FrameView& destination, RowRange rows,
                   Stores stores) const;
    void run_steps(const FrameView& strip, RowRange rows, Region picture, Lookahead& ahead) const;

    const Plan& plan_;
    std::vector<Stage> stages_;
    Runner runner_;
    StepRunner step_runner_;
    std::vector<StepPass> passes_;
    std::vector<std::vector<Program>> programs_;  // By stage.
    int strip_rows_ = 0;
};

}  // namespace pixmill::cpu
