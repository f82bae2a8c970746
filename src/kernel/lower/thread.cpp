#include "kernel/lower/thread.hpp"

#include <algorithm>
#include <cstddef>

namespace pixmill::kernel {

Thread::Thread(const Plan& conversion, const Tile& shape, int warps, bool batched)
    : plan(conversion),
      tile(shape),
      lane(code.input(Op::lane)),
      warp(code.input(Op::warp)),
      warp_column(code.input(Op::block_x)) {
    row = multiply_add(code.input(Op::block_y), warps,
                       warp + code.input(Op::argument, offsetof(RowArguments, first_tile_row)));
    code.exit_unless(less(row, code.input(Op::argument, offsetof(RowArguments, end_tile_row))));

    column = multiply_add(warp_column, kLanes, lane);
    const int columns = divide_up(plan.destination.width, tile.pixels);
    inside = less(column, constant(columns));
    has_before = less(0, column);
    has_after = less(column + 1, constant(columns));
    const auto is_direct = [](const Piece& piece) { return piece.route == Route::direct; };
    if (std::all_of(tile.source.begin(), tile.source.end(), is_direct) &&
        std::all_of(tile.destination.begin(), tile.destination.end(), is_direct)) {
        code.exit_unless(inside);
        inside = {};
    }
    if (batched) frame_ = code.input(Op::block_z);
}

Value Thread::constant(uint32_t bits) {
    const auto index = std::find(constants_.begin(), constants_.end(), bits) - constants_.begin();
    if (index == kMostConstants) return bits;
    if (index == std::ssize(constants_)) constants_.push_back(bits);
    return code.input(Op::argument, static_cast<int>(sizeof(RowArguments) + index * sizeof(uint32_t)));
}

Value Thread::row_address(int binding, Value row_index, Value column_bytes) {
    const Value start = offset(code.input(Op::binding, binding, frame_), column_bytes);
    return apply(Op::step, {start, code.input(Op::stride, binding, frame_), row_index});
}

Value Thread::is_wanted(const Plane& plane, Value row_index) {
    const Value top = row_index * plane.row_pixels;
    const Value first = code.input(Op::argument, offsetof(RowArguments, first_row));
    const Value end = code.input(Op::argument, offsetof(RowArguments, end_row));
    // Ranges start and end on whole chroma rows, so only a taller tile, or the frame's last, can be cut.
    if (tile.rows != plan.destination.format->step_y()) return below(top - first, end - first);
    return has_whole_tile_rows() ? Value{} : less(top, end);
}

}  // namespace pixmill::kernel
