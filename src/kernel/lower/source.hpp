// The source samples around a thread's tile.
#pragma once

#include <vector>

#include "kernel/lower/transfer.hpp"

namespace pixmill::kernel {

// A source row, counted from the tile's first, before the frame's edges are applied.
struct TileRow {
    int plane = 0;
    int index = 0;
    bool by_field = false;  // Set only where the row can lie outside the frame.

    bool operator==(const TileRow&) const = default;
};

// Everything that a tile reads. Each row's Value is still absent.
struct Footprint {
    std::vector<TileRow> rows;
    std::vector<RowToRead> reads;
};

Footprint find_footprint(const Plan& plan, const Tile& tile);

class SourceTile {
public:
    // Writes the code that loads the footprint.
    SourceTile(Thread& thread, Footprint footprint, Value staging);

    // The sample that a tap of the destination's row `y` meets in column `x`; both count from the tile's corner.
    // Past the left and right edges of the frame it is junk.
    [[nodiscard]] Bits sample(const Input& input, int x, int y, const Tap& down) const;

private:
    const Thread& thread_;
    Footprint footprint_;
    std::vector<Window> windows_;
};

}  // namespace pixmill::kernel
