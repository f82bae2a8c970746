// What every part of the lowering needs to know about the thread that it writes code for.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/ir/builder.hpp"
#include "kernel/lower/arguments.hpp"
#include "kernel/lower/tile.hpp"

namespace pixmill::kernel {

class Thread {
public:
    // Threads that have no tile leave here, as far as they can.
    Thread(const Plan& conversion, const Tile& shape, int warps, bool batched);

    // A number that is passed as an argument, so that one kernel serves all sizes and matrices.
    // A chain can have more than the arguments hold; the rest are compiled in.
    Value constant(uint32_t bits);
    Value constant(int number) { return constant(static_cast<uint32_t>(number)); }
    Value constant(float number) { return constant(std::bit_cast<uint32_t>(number)); }

    Value row_address(int binding, Value row, Value column_bytes);

    // Whether a stored row of a destination plane is in the range of rows to write.
    Value is_wanted(const Plane& plane, Value row);

    // The pixels in the last tile of a row. It is built into the kernel, which saves a test on every sample.
    [[nodiscard]] int last_tile_pixels() const { return (plan.destination.width - 1) % tile.pixels + 1; }
    [[nodiscard]] bool has_whole_tile_rows() const { return plan.destination.height % tile.rows == 0; }
    [[nodiscard]] const std::vector<uint32_t>& constants() const { return constants_; }

    const Plan& plan;
    const Tile& tile;
    Builder code;
    Value lane;
    Value warp;         // Within the block.
    Value warp_column;  // Which warp of its row of tiles this is.
    Value column;       // The tile's place in the frame.
    Value row;
    Value inside;      // Predicates on the column.
    Value has_before;  // Also true outside the frame.
    Value has_after;

private:
    Value frame_;  // Absent unless the kernel is batched.
    std::vector<uint32_t> constants_;
};

}  // namespace pixmill::kernel
