#include "kernel/lower/source.hpp"

#include <algorithm>

namespace pixmill::kernel {
namespace {

// Whether the row is one of the tile's own and exists in every tile.
bool is_always_inside(const Plan& plan, const Tile& tile, int plane, int index) {
    const int rows = plan.source.format->planes[plane].rows(tile.rows);
    return index == 0 || (index > 0 && index < rows && plan.source.height % tile.rows == 0);
}

TileRow tile_row(const Plan& plan, const Tile& tile, const Input& input, int y, const Tap& tap) {
    const int plane = plan.source.format->components[input.component].plane;
    const int index = input.down.unclamped_index(y, tap);
    return {plane, index, input.down.by_field && !is_always_inside(plan, tile, plane, index)};
}

void add_reads(Footprint& footprint, const Plan& plan, const Tile& tile, const Input& input, const Component& made) {
    const Component& read = plan.source.format->components[input.component];
    const Plane& plane = plan.source.format->planes[read.plane];
    const int last = made.columns(tile.pixels) - 1;
    const int leftmost = input.across.unclamped_index(0, input.across.taps(0).front());
    const int rightmost = input.across.unclamped_index(last, input.across.taps(last).back());
    const int before = -divide_down(leftmost, read.block_samples) * plane.block_bytes;
    const int after = (rightmost / read.block_samples + 1 - plane.blocks(tile.pixels)) * plane.block_bytes;
    for (int y = 0; y < made.rows(tile.rows); ++y) {
        for (const Tap& tap : input.down.taps(y)) {
            const TileRow row = tile_row(plan, tile, input, y, tap);
            const auto index = std::find(footprint.rows.begin(), footprint.rows.end(), row) - footprint.rows.begin();
            if (index == std::ssize(footprint.rows)) {
                footprint.rows.push_back(row);
                footprint.reads.push_back({.plane = row.plane, .row = {}});
            }
            RowToRead& wanted = footprint.reads[index];
            wanted.bytes_before = std::max(wanted.bytes_before, before);
            wanted.bytes_after = std::max(wanted.bytes_after, after);
        }
    }
}

// Filter::source_index, for a row whose field is known.
Value frame_row(Thread& thread, const TileRow& row) {
    const Plan& plan = thread.plan;
    const Plane& plane = plan.source.format->planes[row.plane];
    const Value index = multiply_add(thread.row, plane.rows(thread.tile.rows), row.index);
    if (is_always_inside(plan, thread.tile, row.plane, row.index)) return index;
    const Filter edges{.by_field = row.by_field};
    const int rows = plane.rows(plan.source.height);
    const int field = row.by_field ? row.index & 1 : 0;
    const Value last = thread.constant(edges.source_index(2 * rows + field, {}, rows));
    if (row.index >= 0) return min(index, last);
    return row.by_field ? min(max(index, field), last) : max(index, 0);
}

}  // namespace

Footprint find_footprint(const Plan& plan, const Tile& tile) {
    Footprint footprint;
    for (int index = 0; index < kComponents; ++index) {
        for (const Term& term : plan.stages.front().channels[index].terms) {
            add_reads(footprint, plan, tile, plan.stages.front().inputs[term.input],
                      plan.destination.format->components[index]);
        }
    }
    return footprint;
}

SourceTile::SourceTile(Thread& thread, Footprint footprint, Value staging)
    : thread_(thread), footprint_(std::move(footprint)) {
    for (size_t index = 0; index < footprint_.rows.size(); ++index) {
        footprint_.reads[index].row = frame_row(thread, footprint_.rows[index]);
    }
    windows_ = read_rows(thread, footprint_.reads, staging);
}

Bits SourceTile::sample(const Input& input, int x, int y, const Tap& down) const {
    const TileRow row = tile_row(thread_.plan, thread_.tile, input, y, down);
    const Window& window =
        windows_[std::find(footprint_.rows.begin(), footprint_.rows.end(), row) - footprint_.rows.begin()];
    const Component& component = thread_.plan.source.format->components[input.component];
    const Plane& plane = thread_.plan.source.format->planes[component.plane];
    const int block = divide_down(x, component.block_samples);
    const int first_bit = component.bit_offsets[x - block * component.block_samples];
    Bits bits(component.depth);
    for (int index = 0; index < component.depth; ++index) {
        const int bit = first_bit + index;
        bits[index] = window.bit(block * plane.block_bytes + plane.stored_byte(bit / 8), bit % 8);
    }
    return bits;
}

}  // namespace pixmill::kernel
