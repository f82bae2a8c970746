// Runs the stage that follows a resampling, from the buffers of its results to the destination.
#pragma once

#include <deque>

#include "backends/cpu/resizing/groups.hpp"

namespace pixmill::cpu {

// The buffers are described as a frame of a synthetic format, so the stage gets the usual programs. A component that is
// needed on two grids takes a frame for each.
class Finisher {
public:
    // `cells` is the part of the destination to make, in whole blocks and chroma samples.
    Finisher(const Stage& stage, Region cells, const Groups& groups, const Target& target);
    Finisher(const Finisher&) = delete;  // Its programs point into it.
    Finisher& operator=(const Finisher&) = delete;
    ~Finisher() = default;

    // For strips of up to so many rows.
    [[nodiscard]] FrameView take_scratch(int rows, Scratch& scratch) const;

    // The buffers start at row `top`. Rows count from the corner of the cells, as the destination does.
    void run(std::span<const ScratchRows> buffers, int top, const FrameView& scratch, const FrameView& destination,
             RowRange rows, Stores stores) const;

    // Drops the program that would only copy a buffer, if there is one, and gives the plane that it would write.
    std::optional<int> bypass(int buffer);

    [[nodiscard]] std::vector<const Program*> programs() const;

private:
    struct Part {
        std::vector<int> buffers;  // By plane of its source.
        std::vector<Program> programs;
        const Format* source = nullptr;
    };

    Stage stage_for(const Stage& whole, unsigned channels, const Groups& groups, Part& part);

    std::deque<Format> formats_;
    std::vector<Part> parts_;
    Side between_;  // Where the parts make planes that are then packed.
    std::vector<Program> packing_;
    Runner runner_;
};

}  // namespace pixmill::cpu
