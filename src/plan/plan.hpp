// A conversion, fixed down to the last rounding. Back ends see this and nothing else, so they cannot differ.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "frame/view.hpp"
#include "plan/stage.hpp"

namespace pixmill {

// A chain of stages. Its bytes are those of running each stage on the whole frame that the one before wrote; a back end
// may fuse them. A frame between two stages has a planar format and exists only in the reference.
struct Plan {
    Side source;                // The first stage's.
    Side destination;           // The last stage's.
    std::vector<Stage> stages;  // At least one.
    bool flips = false;         // Already applied to the views that a back end gets.
    bool interlaced = false;

    [[nodiscard]] bool is_fill() const { return source.format == nullptr; }
    [[nodiscard]] bool is_repack() const;

    // Empty if source and destination may be the same memory. A back end must then read all that a cell of pixels
    // holds, in every plane, before it writes any of it.
    [[nodiscard]] std::string why_not_in_place() const;
};

// Whether frames of the two formats have the same planes, block for block.
bool have_same_blocks(const Format& a, const Format& b);

// By component, on its own grid. Empty for one that is absent or not read.
using Regions = std::array<Region, kComponents>;

// The samples that cover a rectangle of the picture.
Regions regions_of(const Format& format, Region pixels);

// The samples of the first stage's source that are needed to make these of the last stage's destination.
Regions source_regions(std::span<const Stage> stages, Regions made);

// The same for whole rows: the stored rows of a source plane, empty if the plane is not read.
RowRange source_rows(const Plan& plan, int plane, RowRange rows);

}  // namespace pixmill
