#include "backends/cpu/tiling.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <stdexcept>

namespace pixmill::cpu {
namespace {

// Memory traffic between two steps: little enough to be in flight at once, and enough to pay for the call.
constexpr int kStepTrafficBytes = 4096;
// What a tile may keep in the first-level cache.
constexpr int kHotBytes = 30 * 1024;
// How far ahead of the steps the source is fetched, at the least.
constexpr int kPrefetchBytes = 2048;

// A step is needed by whichever rows need its results.
void mark_rows(Program& program) {
    std::map<int, unsigned> needs;
    int place = kFirstDestinationPlace;
    for (DestinationRow& row : program.destinations) {
        const int row_pixels = program.stage->destination.format->planes[row.plane].row_pixels;
        needs[place++] = row.rows = 1U << (row.row * row_pixels - program.first_row);
    }
    std::for_each(program.steps.rbegin(), program.steps.rend(), [&](Step& step) {
        for (const Operand& output : step.outputs) step.rows |= needs[output.place];
        for (const Operand& input : step.inputs) needs[input.place] |= step.rows;
    });
    place = kFirstSourcePlace;
    for (SourceRow& row : program.sources) {
        row.rows = needs[place++];
        const int below = row.row + program.tile_rows / program.stage->source.format->planes[row.plane].row_pixels;
        const auto is_below = [&](const SourceRow& other) { return other.plane == row.plane && other.row == below; };
        row.fresh = std::none_of(program.sources.begin(), program.sources.end(), is_below);
    }
}

// The bytes of a place that the steps touch, and when.
struct Use {
    int low = 0;
    std::array<int, 2> high{};
    int first_step = -1;
    int last_step = 0;
    int offset = 0;  // In scratch.

    [[nodiscard]] int bytes() const { return round_up(high[0], kLineBytes); }
};

std::map<int, Use> find_uses(const Program& program) {
    std::map<int, Use> uses;
    int index = 0;
    for (const Step& step : program.steps) {
        for (const auto* operands : {&step.inputs, &step.outputs}) {
            for (const Operand& operand : *operands) {
                Use& use = uses[operand.place];
                use.low = std::min(use.low, operand.offset + operand.low);
                for (int last = 0; last < 2; ++last) {
                    const int high = operand.offset + (step.turns[last] - 1) * operand.advance + operand.high;
                    use.high[last] = std::max(use.high[last], high);
                }
                if (use.first_step < 0) use.first_step = index;
                use.last_step = index;
            }
        }
        ++index;
    }
    return uses;
}

// Buffers share memory unless they are needed at the same time. Returns the bytes that they take.
int place_buffers(std::map<int, Use>& uses) {
    std::vector<const Use*> placed;  // By offset.
    int total = 0;
    for (auto at = uses.lower_bound(kScratchPlace); at != uses.end(); ++at) {
        Use& use = at->second;
        for (const Use* other : placed) {
            if (other->last_step < use.first_step || use.last_step < other->first_step) continue;
            if (use.offset + use.bytes() > other->offset)
                use.offset = std::max(use.offset, other->offset + other->bytes());
        }
        const auto later = [&](const Use* other) { return other->offset > use.offset; };
        placed.insert(std::find_if(placed.begin(), placed.end(), later), &use);
        total = std::max(total, use.offset + use.bytes());
    }
    return total;
}

void measure_row(const Side& side, int tile_pixels, const Use& use, FrameRow& row) {
    const Plane& plane = side.format->planes[row.plane];
    row.plane_rows = plane.rows(side.height);
    row.row_shift = std::countr_zero(static_cast<unsigned>(plane.row_pixels));
    row.row_bytes = plane.row_bytes(side.width);
    row.tile_bytes = plane.row_bytes(tile_pixels);
    row.low = use.low;
    row.high = use.high;
}

// Returns the bytes of scratch that a tile of this width needs.
int lay_out(Program& program, int tile_pixels, std::map<int, Use>& uses) {
    const Stage& stage = *program.stage;
    program.tile_pixels = tile_pixels;
    program.tiles_across = divide_up(stage.destination.width, tile_pixels);
    const int last_pixels = stage.destination.width - (program.tiles_across - 1) * tile_pixels;
    for (Step& step : program.steps) {
        const auto turns = [&](int pixels) {
            return divide_up((pixels + step.margin_pixels) * step.pixel_turns, step.turn_pixels);
        };
        step.turns = {turns(tile_pixels), turns(round_up(last_pixels, stage.destination.format->step_x()))};
    }
    uses = find_uses(program);
    int end = place_buffers(uses);
    const auto take = [&](int before, const Use& use) {
        const int start = end + round_up(before, kLineBytes);
        end = start + use.bytes();
        return start;
    };
    int place = kFirstDestinationPlace;
    for (DestinationRow& row : program.destinations) {
        const Use& use = uses[place++];
        measure_row(stage.destination, tile_pixels, use, row);
        row.buffer = take(kLineBytes, use);
        row.other_buffer = take(kLineBytes, use);
    }
    place = kFirstSourcePlace;
    for (SourceRow& row : program.sources) {
        const Use& use = uses[place++];
        measure_row(stage.source, tile_pixels, use, row);
        row.buffer = take(-use.low, use);
        row.plain_bytes = row.row_bytes;
        for (const BitMove& move : program.edge_moves[row.plane]) {
            if (move.to_byte >= 0) row.plain_bytes = std::min(row.plain_bytes, move.to_byte);
        }
    }
    return end;
}

struct Traffic {
    int read = 0;
    int written = 0;
};

Traffic traffic_of(const Program& program) {
    Traffic traffic;
    for (const SourceRow& row : program.sources) traffic.read += row.fresh ? row.tile_bytes : 0;
    for (const DestinationRow& row : program.destinations) traffic.written += row.tile_bytes;
    return traffic;
}

// Tiles start on whole blocks and at the start of the dither's pattern, and waste least on whole turns of every step.
std::pair<int, int> least_and_best_multiples(const Program& program) {
    const Stage& stage = *program.stage;
    int least = std::lcm(stage.destination.format->cell_pixels(), kDitherPeriod * stage.destination.format->step_x());
    if (!stage.is_fill()) least = std::lcm(least, stage.source.format->cell_pixels());
    int best = least;
    for (const Step& step : program.steps) best = std::lcm(best, step.turn_pixels);
    return {least, best};
}

}  // namespace

Program lay_out_tile(Program program) {
    mark_rows(program);
    const auto [least, best] = least_and_best_multiples(program);
    const auto steps = static_cast<int>(program.steps.size());
    std::map<int, Use> uses;

    const int trial = 8 * best;
    const int64_t trial_bytes = lay_out(program, trial, uses);
    Traffic traffic = traffic_of(program);
    const auto wanted =
        static_cast<int>(std::min(int64_t{trial} * kHotBytes / trial_bytes,
                                  int64_t{trial} * steps * kStepTrafficBytes / (traffic.read + traffic.written)));
    int pixels =
        std::min(std::max((wanted + best / 2) / best, 1) * best, round_up(program.stage->destination.width, best));
    while (lay_out(program, pixels, uses) > kScratchBytes) {
        if (pixels == least) throw std::logic_error("the smallest tile does not fit in scratch");
        pixels = pixels > best ? pixels - best : round_up(pixels / 2, least);
    }

    for (Step& step : program.steps) {
        for (auto* operands : {&step.inputs, &step.outputs}) {
            for (Operand& operand : *operands) {
                if (operand.place < kScratchPlace) continue;
                operand.offset += uses[operand.place].offset;
                operand.place = kScratchPlace;
            }
        }
    }
    traffic = traffic_of(program);
    program.prefetch_tiles = divide_up<int>(kPrefetchBytes, std::max(traffic.read, kLineBytes));
    program.prefetch_lines = divide_up(traffic.read, steps * kLineBytes);
    program.stream_lines = divide_up(traffic.written, steps * kLineBytes);
    return program;
}

}  // namespace pixmill::cpu
