// From a stage to the steps that make each destination row of a tile.
#include <algorithm>
#include <numeric>
#include <set>

#include "backends/cpu/channels.hpp"
#include "backends/cpu/packing.hpp"
#include "backends/cpu/tiling.hpp"

namespace pixmill::cpu {
namespace {

// How many source rows a tile reads if it starts at `first_row`.
size_t count_source_rows(const Stage& stage, int first_row, int tile_rows) {
    std::set<std::pair<int, int>> rows;
    for (const Input& input : stage.inputs) {
        for (int row = first_row; row < first_row + tile_rows; ++row) {
            for (const Tap& tap : input.down.taps(row))
                rows.emplace(input.component, input.down.unclamped_index(row, tap));
        }
    }
    return rows.size();
}

// A tile is one period of every filter down. Rows that lie between the same two chroma rows go together.
void choose_rows(const Stage& stage, Program& program) {
    const Format& format = *stage.destination.format;
    program.tile_rows = format.step_y();
    for (int index = 0; index < kComponents; ++index) {
        for (const Term& term : stage.channels[index].terms) {
            const int period = stage.inputs[term.input].down.period() * format.components[index].step_y;
            program.tile_rows = std::lcm(program.tile_rows, period);
        }
    }
    for (int row = 1; row < program.tile_rows && format.step_y() == 1; ++row) {
        if (count_source_rows(stage, row, program.tile_rows) <
            count_source_rows(stage, program.first_row, program.tile_rows)) {
            program.first_row = row;
        }
    }
}

void mark_unused_bits(const Side& side, Program& program) {
    for (int index = 0; index < kComponents; ++index) {
        const Component& component = side.format->components[index];
        if (!component.present()) continue;
        const int used = component.columns(side.width) % component.block_samples;
        if (used == 0) continue;
        auto& unused = program.unused_bits[component.plane];
        unused.resize(side.format->planes[component.plane].block_bytes);
        set_samples(*side.format, index, UINT32_MAX, used, unused);
    }
}

void make_row(const Stage& stage, int plane_index, int row, Builder& builder, Channels& channels) {
    const Format& format = *stage.destination.format;
    const Plane& plane = format.planes[plane_index];
    GatherRequest request{
        .routes = {}, .block_bytes = plane.block_bytes, .constant = constant_block(stage, plane_index)};
    std::vector<Operand> streams;
    bool is_packed = true;
    bool needs_constants = plane.filler != Plane{}.filler;
    bool has_constants = false;
    for (int index = 0; index < kComponents; ++index) {
        const Component& component = format.components[index];
        if (!component.present() || component.plane != plane_index) continue;
        if (stage.channels[index].arithmetic == Arithmetic::constant) {
            needs_constants = true;
            continue;
        }
        const Samples samples = channels.make(index, row);
        request.routes.push_back({.stream = find_or_add(streams, samples.stream),
                                  .from = samples.layout,
                                  .to = layout_of(format, index),
                                  .bits = samples.bits,
                                  .shift = samples.shift});
        is_packed = is_packed && samples.layout == request.routes.back().to && samples.shift == 0;
        has_constants = has_constants || samples.has_constants;
    }
    const int place = builder.destination_place(plane_index, row);
    is_packed = is_packed && streams.size() == 1 && (has_constants || !needs_constants);
    if (is_packed && builder.redirect(streams[0], place)) return;
    pack(builder, request, streams, place, plane.block_pixels);
}

}  // namespace

Program make_program(const Stage& stage, const Target& target) {
    const Format& format = *stage.destination.format;
    Builder builder(stage, target);
    Channels channels(stage, builder);
    Program& program = builder.program();
    choose_rows(stage, program);
    mark_unused_bits(stage.destination, program);
    for (int row = program.first_row; row < program.first_row + program.tile_rows; ++row) {
        for (int plane = 0; plane < format.plane_count; ++plane) {
            // A chroma row follows the last of its picture rows, whose samples it shares.
            const int row_pixels = format.planes[plane].row_pixels;
            if ((row + 1) % row_pixels == 0) make_row(stage, plane, row / row_pixels, builder, channels);
        }
    }
    return lay_out_tile(builder.finish());
}

}  // namespace pixmill::cpu
