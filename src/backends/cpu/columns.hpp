// Cuts a row into tiles, and works out which bytes of each frame a tile touches.
#pragma once

#include <map>

#include "backends/cpu/program.hpp"

namespace pixmill::cpu {

// The bytes of a place that a tile's steps touch, from its left edge.
struct Reach {
    int low = 0;
    int high = 0;
};

// By place, for a tile in the middle of a row.
std::map<int, Reach> find_reaches(const Program& program, int pixels);

struct TileWidths {
    int start = 1;   // Tiles start on multiples of this.
    int unit = 1;    // And are multiples of this, except at the end of a row.
    int direct = 0;  // The widest that works straight on the frames.
    int copied = 0;  // The widest whose rows scratch can hold.
};

// With `overlaps`, the last tile may move left to lie within the row, and so make some pixels twice.
std::vector<Column> cut_row(const Program& program, const TileWidths& widths, bool overlaps);

// A tile that does not end with its row. Empty unless rows that follow each other in memory can be taken as one.
std::optional<JoinedRows> join_rows(const Program& program, const TileWidths& widths);

}  // namespace pixmill::cpu
