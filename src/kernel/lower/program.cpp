#include "kernel/lower/program.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include "common/text.hpp"
#include "kernel/lower/chain.hpp"
#include "kernel/lower/channel.hpp"
#include "kernel/lower/source.hpp"

namespace pixmill::kernel {
namespace {

constexpr int kWarpsPerBlock = 4;

// The bits of a thread's piece of one destination row, in stored order.
struct PieceBits {
    Bits bits;
    std::vector<bool> past_edge;  // Slots that the last tile of a row writes as zero.
};

PieceBits make_piece(Thread& thread, Samples& source, int plane_index, int y) {
    const Format& format = *thread.plan.destination.format;
    const Plane& plane = format.planes[plane_index];
    const int bytes = thread.tile.destination[plane_index].bytes;
    PieceBits piece;
    for (int byte = 0; byte < bytes; ++byte) {
        const Bits filler = bits_of(plane.filler[byte % plane.block_bytes], 0, 8);
        piece.bits.insert(piece.bits.end(), filler.begin(), filler.end());
    }
    piece.past_edge.resize(piece.bits.size());
    const int last_tile_blocks = plane.blocks(thread.last_tile_pixels());
    for (int block = 0; block < plane.blocks(thread.tile.pixels); ++block) {
        for (int index = 0; index < kComponents; ++index) {
            const Component& component = format.components[index];
            if (!component.present() || component.plane != plane_index) continue;
            for (int slot = 0; slot < component.block_samples; ++slot) {
                const int x = block * component.block_samples + slot;
                const Bits sample = make_sample(thread, thread.plan.stages.back(), source, index, x, y);
                for (int at = 0; at < component.depth; ++at) {
                    const int bit = component.bit_offsets[slot] + at;
                    const int stored = (block * plane.block_bytes + plane.stored_byte(bit / 8)) * 8 + bit % 8;
                    piece.bits[stored] = sample[at];
                    piece.past_edge[stored] =
                        block < last_tile_blocks && x >= component.columns(thread.last_tile_pixels());
                }
            }
        }
    }
    return piece;
}

RowToWrite make_row(Thread& thread, Samples& source, int plane, int y) {
    const PieceBits piece = make_piece(thread, source, plane, y);
    const int rows = thread.plan.destination.format->planes[plane].rows(thread.tile.rows);
    RowToWrite row{plane, multiply_add(thread.row, rows, y), {}};
    const size_t word_bits = std::min(8 * thread.tile.destination[plane].unit, 32);
    for (size_t first = 0; first < piece.bits.size(); first += word_bits) {
        uint32_t kept = ~0U;
        for (size_t bit = 0; bit < word_bits; ++bit) kept &= piece.past_edge[first + bit] ? ~(1U << bit) : ~0U;
        row.words.push_back(gather(std::span(piece.bits).subspan(first, word_bits)) &
                            select(thread.has_after, ~0U, kept));
    }
    return row;
}

}  // namespace

Program::Program(const Plan& plan, const Tile& tile, bool batched, int shared_bytes) : plan_(plan), tile_(tile) {
    check_fusable(plan);
    const Format& format = *plan.destination.format;
    Footprint footprint = find_footprint(plan, tile);
    const int read_bytes = staging_bytes(tile, footprint.reads);
    const int warp_bytes = std::max(read_bytes, staging_bytes(tile, format));
    kernel_.warps = std::min(kWarpsPerBlock, shared_bytes / std::max(warp_bytes, 1));
    if (kernel_.warps == 0) {
        fail(Status::unsupported, "the conversion needs ", warp_bytes, " bytes of shared memory, and the device has ",
             shared_bytes);
    }
    kernel_.shared_bytes = kernel_.warps * warp_bytes;
    kernel_.scalar_bytes = kScalarBytes;
    kernel_.bindings = source_planes(plan) + format.plane_count;
    if (batched) kernel_.frames = (kMostArgumentBytes - kScalarBytes) / kernel_.frame_bytes();
    kernel_.source_is_constant = !plan.why_not_in_place().empty();

    Thread thread(plan, tile, kernel_.warps, batched);
    const Value staging = thread.warp * warp_bytes;
    SourceTile source(thread, std::move(footprint), staging);
    Samples* samples = &source;
    std::deque<StageResults> earlier_stages;
    for (const Stage& stage : std::span(plan.stages).first(plan.stages.size() - 1)) {
        samples = &earlier_stages.emplace_back(thread, stage, *samples);
    }
    std::vector<RowToWrite> rows;
    for (int plane = 0; plane < format.plane_count; ++plane) {
        for (int y = 0; y < format.planes[plane].rows(tile.rows); ++y)
            rows.push_back(make_row(thread, *samples, plane, y));
    }
    write_rows(thread, rows, staging, read_bytes != 0);
    kernel_.code = thread.code.finish();
    constants_ = thread.constants();
}

RowArguments Program::row_arguments(RowRange rows) const {
    return {rows.first / tile_.rows, divide_up(rows.end, tile_.rows), rows.first, rows.end};
}

GridSize Program::grid(RowRange rows) const {
    const RowArguments range = row_arguments(rows);
    return {divide_up(plan_.destination.width, tile_.pixels * kLanes),
            divide_up(range.end_tile_row - range.first_tile_row, kernel_.warps)};
}

GridSize Program::set_rows(Arguments& arguments, RowRange rows) const {
    const RowArguments range = row_arguments(rows);
    std::memcpy(arguments.data(), &range, sizeof(range));
    std::memcpy(arguments.data() + sizeof(range), constants_.data(), constants_.size() * sizeof(uint32_t));
    return grid(rows);
}

void Program::set_frame(Arguments& arguments, int index, const FrameView& source, const FrameView& destination) const {
    std::byte* next = arguments.data() + kernel_.binding_position(index, 0);
    const auto append = [&](const PlaneView& view) {
        const BindingArguments plane{reinterpret_cast<uintptr_t>(view.data), view.stride};
        std::memcpy(next, &plane, sizeof(plane));
        next += sizeof(plane);
    };
    std::for_each_n(source.begin(), source_planes(plan_), append);
    std::for_each_n(destination.begin(), plan_.destination.format->plane_count, append);
}

}  // namespace pixmill::kernel
