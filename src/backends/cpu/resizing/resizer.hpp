// Runs a plan that has a resampling, in strips of rows that stay in the cache.
#pragma once

#include "backends/cpu/chain.hpp"
#include "backends/cpu/resizing/border.hpp"
#include "backends/cpu/resizing/finisher.hpp"

namespace pixmill::cpu {

class Resizer {
public:
    // The plan outlives the resizer.
    Resizer(const Plan& plan, const Target& target);

    // With the plan's resampling, or one box's and the width of its source.
    void run(const Resampling& resampling, const FrameView& source, int source_width, const FrameView& destination,
             RowRange rows, Stores stores, Scratch& scratch) const;

    // Ranges of rows that are multiples of this waste no work.
    [[nodiscard]] int strip_rows() const { return strip_rows_; }

    [[nodiscard]] const Finisher& finisher() const { return finisher_; }
    [[nodiscard]] const std::optional<Chain>& chain() const { return chain_; }

private:
    void run_strips(const ResizeJob& job, const FrameView& destination, RowRange rows, Stores stores,
                    Scratch& scratch) const;

    const Plan& plan_;
    const Target& target_;
    ResizeKernels kernels_;
    Region cells_;        // The part of the destination that can hold the picture, in whole blocks and chroma samples.
    int resampled_rows_;  // The most for one strip. A later stage may need more than the strip has.
    int strip_rows_;
    Groups groups_;
    Finisher finisher_;
    std::optional<Chain> chain_;  // Where more stages follow the finisher's.
    std::optional<Border> border_;
    std::array<std::optional<int>, kMostPlanes> own_planes_{};  // By buffer: the destination's plane that serves as it.
};

}  // namespace pixmill::cpu
