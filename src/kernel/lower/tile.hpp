// How a frame is divided among threads, and how each plane's bytes reach them.
#pragma once

#include <array>

#include "kernel/ir/kernel.hpp"
#include "plan/plan.hpp"

namespace pixmill::kernel {

// Of a block that resamples. More would leave too small a first-level cache.
constexpr int kUsualBlockBytes = 18 * 1024;

// The shared memory of a block.
struct SharedBytes {
    // NOLINTNEXTLINE(google-explicit-constructor): the limit is usually all there is to say.
    SharedBytes(int most, int for_filtering = kUsualBlockBytes) : limit(most), filtering(for_filtering) {}

    int limit;
    int filtering;  // What one that filters should stay within.
};

enum class Route {
    direct,     // Each thread accesses its own piece.
    staged,     // The warp moves aligned chunks, side by side, through shared memory.
    unaligned,  // The same at any address and row length, with single bytes at both ends.
};

// A thread's share of one row of a plane.
struct Piece {
    int bytes = 0;
    int unit = 0;  // The widest access that divides it.
    Route route = Route::direct;
    bool joins_rows = false;  // Of a plane in tiles: the rows that lie together there are stored together.
    TexelFormat texels{};

    // Where the warp stages the piece: what a lane moves at a time, and how many rows share the lanes.
    int chunk_bytes = kChunkBytes;
    int rows_at_once = 1;

    // What the plane's address and stride must be multiples of.
    [[nodiscard]] int alignment() const {
        if (joins_rows) return kChunkBytes;
        return route == Route::direct ? unit : route == Route::staged ? kChunkBytes : 1;
    }
};

using Pieces = std::array<Piece, kMaxPlanes>;

// A thread converts one tile: whole blocks and whole filter periods on both sides. A warp's tiles lie side by side.
struct Tile {
    int pixels = 0;
    int rows = 0;
    Pieces source;
    Pieces destination;
};

// A tile has whole patterns of any mosaic that it reads or writes, so that each pixel's colour is known.
inline int mosaic_period(const Plan& plan) { return plan.demosaicing ? 2 : plan.destination.format->mosaic_period(); }

// Without `aligned` every route takes any address. With it, only those do whose row length leaves no choice.
// The tile grows to no more than `most_pixels`. Its height is a multiple of `rows` where that costs little.
Tile choose_tile(const Plan& plan, bool aligned, int most_pixels = PIXMILL_MAX_SIDE, int rows = 1);

// Whether the frames' addresses and strides allow the tile's routes.
bool fits(const Tile& tile, const FrameView& source, const FrameView& destination);

}  // namespace pixmill::kernel
