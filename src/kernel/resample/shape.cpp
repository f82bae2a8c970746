#include "kernel/resample/shape.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "common/text.hpp"
#include "kernel/lower/transfer.hpp"
#include "kernel/resample/boxes.hpp"
#include "kernel/resample/mosaic.hpp"

namespace pixmill::kernel {
namespace {

constexpr int kMostUnrolledTaps = 8;

// A block's lines should have about so many columns. With fewer, too many are made again by its neighbours.
constexpr int kUsualColumns = 256;
constexpr int kMostBlockRows = 64;

// Small blocks take turns at loading and computing, and leave a first-level cache for the rows that their lines share.
// A move needs no such cache, and its accesses are wider in a larger block.
constexpr int kFilteringWarps = 4;
constexpr int kMovingWarps = 8;

// A block of boxes has more to work out before it starts, which more rows repay.
constexpr int kBoxBlockBytes = 24 * 1024;

// These bound a thread's registers, and the time that the driver takes to compile.
constexpr int kMostFirstSums = 16;
constexpr int kMostSecondWords = 24;
constexpr int kMostTileSamples = 96;

// Boxes bring their own ratios. Those above this take several chunks.
constexpr int kUsualBoxRatio = 2;

// Source samples from one entry to the next, in halves, rounded up to a number of two significant bits.
int spacing_class(const Plan& plan, const AxisTable& table) {
    if (plan.boxes) return std::max(2 * kUsualBoxRatio * table.to.step / table.from.step, 1);
    const int distance = std::abs(table.firsts.back() - table.firsts.front());
    const auto halves = static_cast<unsigned>(divide_up(2 * distance + 1, table.size() + 1));
    const int unit = std::max(static_cast<int>(std::bit_floor(halves)) / 2, halves > 2 ? 2 : 1);
    return round_up(static_cast<int>(halves), unit);
}

// The most source samples from the first of one entry to that of another, among so many neighbours.
int widest_spread(const AxisTable& table, int entries) {
    int widest = 0;
    for (int entry = 0; entry < table.size(); ++entry) {
        const int other = std::min(entry + entries, table.size()) - 1;
        widest = std::max(widest, std::abs(table.firsts[other] - table.firsts[entry]));
    }
    return widest;
}

int samples_per_word(const Resampling& resampling, const Format& format) {
    int depth = 1;
    for (const ResampledPlane& plane : resampling.planes)
        depth = std::max(depth, format.components[plane.component].depth);
    return depth <= 8 ? 4 : depth <= 16 ? 2 : 1;
}

bool lines_are_rows(const Resampling& resampling) { return resampling.transposes == resampling.across_first; }

class ShapeChooser {
public:
    ShapeChooser(const Plan& plan, const Tile& tile) : plan_(plan), resampling_(*plan.resampling), tile_(tile) {
        shape_.results_per_word = samples_per_word(resampling_, *resampling_.format);
        shape_.lines_per_word = resampling_.method == Method::fixed ? 2 : shape_.results_per_word;
        shape_.lines_are_rows = lines_are_rows(resampling_);
        shape_.chunked = plan.boxes || resampling_.across_first;
        if (plan.stages.size() > 1) add_margins();
        for (int index = 0; index < std::ssize(resampling_.planes); ++index) add_to_group(index);
        for (PlaneGroup& group : shape_.groups) {
            group.run = run_of(group);
            shape_.chunked = shape_.chunked || tap_class(second_table(group).taps) == 0;
        }
    }

    BlockShape choose(SharedBytes shared) {
        const int limit = shared.limit;
        shape_.warps = resampling_.method == Method::move ? kMovingWarps : kFilteringWarps;
        shape_.rows = std::max(kMostBlockRows, tile_.rows);
        const auto staging = [&] { return shape_.warps * staging_bytes(tile_, *plan_.destination.format); };
        while (shape_.warps > 1 && staging() > limit / 2) shape_.warps /= 2;
        const int usual = std::min(limit, plan_.boxes                          ? kBoxBlockBytes
                                          : resampling_.method == Method::move ? kUsualBlockBytes
                                                                               : shared.filtering);
        for (lay_out(); shape_.rows > tile_.rows; lay_out()) {
            if (shape_.shared_bytes <= usual && second_words() <= kMostSecondWords) break;
            shape_.rows /= 2;
        }
        for (; shape_.shared_bytes > limit; lay_out()) {
            if (!shrink()) {
                fail(Status::unsupported, "the conversion needs ", shape_.shared_bytes,
                     " bytes of shared memory, and the device has ", limit);
            }
        }
        return shape_;
    }

private:
    [[nodiscard]] const AxisTable& second_table(const PlaneGroup& group) const {
        return resampling_.tables[group.tables[1]];
    }

    // Lines fill whole words, and a tile's own results stay aligned for the widest access.
    void add_margins() {
        for (const int axis : {kAcross, kDown}) {
            const bool counts_lines = shape_.lines_are_rows == (axis == kDown);
            const int per_word = counts_lines ? shape_.results_per_word : 1;
            const auto [before, after] = margins_of(plan_.stages.back(), axis);
            const int unit = axis == kDown ? per_word : std::gcd(tile_.pixels, per_word * kChunkBytes / kWordBytes);
            shape_.before[axis] = round_up(before, unit);
            shape_.after[axis] = round_up(after, unit);
        }
    }

    void add_to_group(int index) {
        const ResampledPlane& plane = resampling_.planes[index];
        const std::array tables{plane.tables[first_axis(resampling_)], plane.tables[1 - first_axis(resampling_)]};
        auto group = std::ranges::find(shape_.groups, tables, &PlaneGroup::tables);
        if (group == shape_.groups.end()) group = shape_.groups.insert(group, {.tables = tables});
        group->planes.push_back(index);
        group->weighted = group->weighted || plane.weighted;
    }

    [[nodiscard]] int run_of(const PlaneGroup& group) const {
        const Format& from = *plan_.source.format;
        if (resampling_.across_first) return 1;
        if (plan_.demosaicing) return kMosaicRun;
        std::vector<const Component*> read;
        for (const int index : group.planes) {
            const ResampledPlane& plane = resampling_.planes[index];
            if (plane.weighted && !std::ranges::all_of(plane.alpha_filters, &Filter::is_identity)) return 1;
            read.push_back(&from.components[plane.component]);
        }
        if (group.weighted) read.push_back(&from.components[kAlpha]);
        int run = 1;
        for (const Component* component : read) run = std::lcm(run, component->block_samples);
        const auto can_double = [&](const Component* component) {
            const int bytes = 2 * run / component->block_samples * from.planes[component->plane].block_bytes;
            return bytes <= std::min(kChunkBytes, 4 * tile_.source[component->plane].unit);
        };
        const int per_sample = group.sums() * (resampling_.method == Method::move ? 1 : 2);
        // Few taps leave registers free for more sums.
        const bool has_few_taps = resampling_.method == Method::fixed && resampling_.tables[group.tables[0]].taps <= 2;
        const int most_sums = has_few_taps ? 2 * kMostFirstSums : kMostFirstSums;
        while (2 * run * per_sample <= most_sums && std::ranges::all_of(read, can_double)) run *= 2;
        return run;
    }

    [[nodiscard]] int columns_of(const PlaneGroup& group) const {
        const AxisTable& table = second_table(group);
        int spread = group.entries * spacing_class(plan_, table) / 2 - 1;
        if (!shape_.chunked) spread = std::max(spread, widest_spread(table, group.entries));
        const int taps = shape_.chunked ? (plan_.boxes ? 1 : 3) * spacing_class(plan_, table) : tap_class(table.taps);
        return round_up(std::min(spread + taps + group.run - 1, most_columns_), group.run);
    }

    [[nodiscard]] int lines_per_thread(const PlaneGroup& group) const {
        int lines = shape_.results_per_word;
        while (lines < group.lines &&
               (group.lines % lines != 0 || group.lines / lines * group.entries > shape_.threads()))
            lines += shape_.results_per_word;
        return lines;
    }

    // What a thread holds between the second pass and the barrier after it.
    [[nodiscard]] int second_words() const {
        int words = 0;
        for (const PlaneGroup& group : shape_.groups) {
            const int per_word = shape_.chunked && resampling_.method == Method::fixed ? 1 : shape_.results_per_word;
            words += group.sums() * group.lines_per_thread / per_word * divide_up(group.entries, shape_.threads());
        }
        return words;
    }

    void lay_out() {
        int line_bytes = 0;
        int result_bytes = 0;
        shape_.results.resize(resampling_.planes.size());
        for (PlaneGroup& group : shape_.groups) {
            const ResampledPlane& plane = resampling_.planes[group.planes[0]];
            group.lines = shape_.pixels(kDown, tile_) / plane.step_y;
            group.entries = shape_.pixels(kAcross, tile_) / plane.step_x;
            if (!shape_.lines_are_rows) std::swap(group.lines, group.entries);
            group.columns = columns_of(group);
            group.lines_per_thread = lines_per_thread(group);
            group.offset = line_bytes;
            line_bytes +=
                round_up(group.sums() * group.lines / shape_.lines_per_word * group.columns * kWordBytes, kChunkBytes);
            const int words = group.lines / shape_.results_per_word;
            // Where lanes write different rows, a gap of one access spreads them over the banks.
            const int gap = std::max(std::gcd(group.lines_per_thread / shape_.results_per_word, 4),
                                     std::gcd(tile_.pixels / plane.step_x / shape_.results_per_word, 4));
            const int pitch = kWordBytes * (shape_.lines_are_rows ? group.entries : words + gap);
            for (const int index : group.planes) {
                shape_.results[index] = {result_bytes, pitch};
                result_bytes += round_up(pitch * (shape_.lines_are_rows ? words : group.entries), kChunkBytes);
            }
        }
        shape_.staging = result_bytes;
        result_bytes += shape_.warps * staging_bytes(tile_, *plan_.destination.format);
        shape_.box_entries = round_up(std::max(line_bytes, result_bytes), kChunkBytes);
        shape_.shared_bytes = shape_.box_entries + (plan_.boxes ? box_entry_bytes(plan_, tile_, shape_) : 0);
        lines_are_larger_ = line_bytes > result_bytes;
    }

    // Gives up something, for a block that is too large at its least height.
    bool shrink() {
        if (!lines_are_larger_) {
            shape_.warps /= 2;
            return shape_.warps > 0;
        }
        shape_.chunked = true;
        if (most_columns_ == 1) {
            return std::ranges::count_if(shape_.groups,
                                         [](PlaneGroup& group) { return std::exchange(group.run, 1) > 1; }) > 0;
        }
        most_columns_ /= 2;
        return true;
    }

    const Plan& plan_;
    const Resampling& resampling_;
    const Tile& tile_;
    BlockShape shape_;
    int most_columns_ = 1 << 16;
    bool lines_are_larger_ = false;
};

}  // namespace

int tap_class(int taps) { return taps == 1 ? 1 : taps <= kMostUnrolledTaps ? round_up(taps, 2) : 0; }

Tile resampled_tile(const Plan& plan, int most_pixels) {
    const Resampling& resampling = *plan.resampling;
    const Format& to = *plan.destination.format;
    const int per_word = samples_per_word(resampling, *resampling.format);
    Tile tile{.pixels = std::lcm(to.cell_pixels(), to.mosaic_period()),
              .rows = to.step_y() * to.mosaic_period(),
              .source = {},
              .destination = {}};
    const Format& made = *plan.stages.front().destination.format;
    for (const Input& input : plan.stages.back().inputs) tile.rows = std::lcm(tile.rows, input.down.advance);
    // Neighbouring tiles both take the pixels beside them through the pixel steps.
    constexpr int kFewestPixelsWithMargins = 4;
    if (plan.stages.size() > 1 && margins_of(plan.stages.back(), kAcross)[0] != 0)
        tile.pixels = round_up(kFewestPixelsWithMargins, tile.pixels);
    if (!lines_are_rows(resampling)) {
        tile.pixels = std::lcm(tile.pixels, per_word * made.step_x());
        return tile;
    }
    tile.rows = std::lcm(tile.rows, per_word * made.step_y());
    if (resampling.planes.empty()) return tile;  // A scale of 0 leaves nothing to read.
    const ResampledPlane& plane = resampling.planes.front();
    const int halves = spacing_class(plan, resampling.table(plane, 1 - first_axis(resampling)));
    const int columns = plan.boxes ? kUsualColumns / 4 : kUsualColumns;
    while (2 * tile.pixels <= most_pixels && kLanes * tile.pixels * std::max(halves, 2) <= columns &&
           to.planes[0].row_bytes(2 * tile.pixels) <= kChunkBytes &&
           2 * tile.pixels * tile.rows <= kMostTileSamples / std::ssize(resampling.planes) * made.step_y())
        tile.pixels *= 2;
    return tile;
}

BlockShape choose_shape(const Plan& plan, const Tile& tile, SharedBytes shared) {
    return ShapeChooser(plan, tile).choose(shared);
}

}  // namespace pixmill::kernel
