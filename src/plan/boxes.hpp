// Boxes come with each call, too late for the planner. Their geometry is worked out in integers and their weights in
// float32 with no division, so that a GPU can repeat every step.
#pragma once

#include <optional>

#include "plan/weights.hpp"

namespace pixmill {

constexpr int kBoxUnitBits = 8;  // Box edges are counted in 2^-8 pixels.

// What all boxes of a converter share, beside the plan's geometry.
struct BoxRules {
    FilterKernel kernel{};
    Fit fit = Fit::stretch;
    bool has_source_size = false;

    // By source axis: shortens a box's side, by a factor of 2^-24 to 1, so that its pixels have the destination's
    // aspect.
    static constexpr int kAspectBits = 24;
    std::array<int32_t, 2> aspect_factors{};

    // cubic_pieces, rounded.
    std::array<std::array<float, 4>, 2> cubic{};
};

// `shared` is the plan's. Empty for a box that gives only border whatever its frame.
std::optional<Geometry> geometry_of(const pixmill_box& box, const BoxRules& rules, const Geometry& shared);

// Gives a copy of the plan's resampling, which is all border, the tables and the regions for one box of that source.
void fill_box_tables(const Geometry& box, const BoxRules& rules, const Side& source, const Side& destination,
                     Resampling& resampling);

}  // namespace pixmill
