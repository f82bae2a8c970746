// How a block resamples its part of the destination. The first pass goes from the source to lines in shared memory,
// the second from those to results there, and the plan's stage then finishes the results as it would a source's tiles.
//
// A shape depends on the formats and on classes of tap counts and ratios, so that sizes and windows share kernels.
#pragma once

#include <vector>

#include "kernel/lower/tile.hpp"

namespace pixmill::kernel {

// Planes that have the same two tables, and so share their loads and weights.
struct PlaneGroup {
    std::array<int, 2> tables{};  // By pass.
    std::vector<int> planes{};
    bool weighted = false;  // Alpha's own sum then follows those of the planes.

    // The source samples that a thread takes side by side in the first pass: whole blocks, or just one.
    int run = 1;

    int lines = 0;    // The block's entries in the first pass's table.
    int entries = 0;  // And in the second's.
    int columns = 0;  // The source samples that each line has room for.
    int offset = 0;   // Of the lines in shared memory.

    // The lines in which a thread makes the results of one entry.
    int lines_per_thread = 0;

    [[nodiscard]] int sums() const { return static_cast<int>(planes.size()) + (weighted ? 1 : 0); }
};

// The results of one plane in shared memory, as rows of words that run along the destination's.
struct ResultRows {
    int offset = 0;
    int pitch = 0;
};

// Shared memory is only ever accessed in whole words, each of which holds the same column of neighbouring lines.
struct BlockShape {
    int warps = 0;
    int rows = 0;  // Of the destination. A block is as wide as a warp's tiles.

    // By axis of the destination: the further pixels that it resamples on either side, for a second stage's filters.
    std::array<int, 2> before{};
    std::array<int, 2> after{};

    int lines_per_word = 1;
    int results_per_word = 1;
    bool lines_are_rows = true;  // Of the destination; otherwise they are its columns.

    // The passes then repeat for as many chunks of `columns` as it takes, and the second loops over its taps.
    bool chunked = false;

    std::vector<PlaneGroup> groups{};
    std::vector<ResultRows> results{};  // By plane. They take the place of the lines.
    int staging = 0;                    // Offsets in shared memory.
    int box_entries = 0;
    int shared_bytes = 0;

    [[nodiscard]] int threads() const { return warps * kLanes; }
    [[nodiscard]] int pixels(int axis, const Tile& tile) const {
        return before[axis] + (axis == kDown ? rows : kLanes * tile.pixels) + after[axis];
    }
};

// The tap count that a kernel is unrolled for, or 0 if it loops.
int tap_class(int taps);

inline int first_axis(const Resampling& resampling) { return resampling.across_first ? kAcross : kDown; }

// A tile for a plan with a resampling, as yet without pieces.
Tile resampled_tile(const Plan& plan, int most_pixels);

// Throws Status::unsupported if nothing fits in that much shared memory.
BlockShape choose_shape(const Plan& plan, const Tile& tile, SharedBytes shared);

}  // namespace pixmill::kernel
