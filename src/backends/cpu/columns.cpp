#include "backends/cpu/columns.hpp"

#include <algorithm>
#include <numeric>

namespace pixmill::cpu {
namespace {

// Making more pixels twice costs more than copying the end of the row.
constexpr int kLongestOverlap = 256;
// Long enough to pay for the calls, and short enough that each step finds its source in the first-level cache.
constexpr int kJoinedPixels = 4096;
// Of a program with one step. The C library may write a longer copy past the cache.
constexpr int kLongestJoinedCall = 1 << 17;

const Plane& plane_of(const Side& side, const FrameRow& row) { return side.format->planes[row.plane]; }

// The width in whole samples of the finest component that the program writes.
int width_of(const Program& program) {
    const Side& side = program.stage->destination;
    int step = side.format->step_x();
    for (const Component& component : side.format->components) {
        const auto holds = [&](const FrameRow& row) { return row.plane == component.plane; };
        if (component.present() && std::ranges::any_of(program.destinations, holds))
            step = std::min(step, component.step_x);
    }
    return round_up(side.width, step);
}

std::vector<int> iterations_of(const Program& program, int pixels) {
    for (const FrameRow& row : program.destinations)
        pixels = round_up(pixels, plane_of(program.stage->destination, row).block_pixels);
    std::vector<int> iterations;
    iterations.reserve(program.steps.size());
    for (const Step& step : program.steps)
        iterations.push_back(divide_up((pixels + step.margin_pixels) * step.pixel_iterations, step.iteration_pixels));
    return iterations;
}

template <class Reaches>
void add_reaches(const Program& program, const Column& column, Reaches& reaches) {
    for (size_t index = 0; index < program.steps.size(); ++index) {
        const Step& step = program.steps[index];
        for (const auto* operands : {&step.inputs, &step.outputs}) {
            for (const Operand& operand : *operands) {
                Reach& reach = reaches[operand.place];
                const int last_iteration = operand.offset + (column.iterations[index] - 1) * operand.advance;
                reach.low =
                    std::min(reach.low, operand.offset + operand.low - (column.starts_row ? 0 : operand.before));
                reach.high =
                    std::max(reach.high, last_iteration + operand.high + (column.ends_row ? 0 : operand.after));
            }
        }
    }
}

Column make_column(const Program& program, int left, int pixels, int width) {
    const auto in_whole_iterations = [&](const Step& step) { return pixels % step.iteration_pixels == 0; };
    Column column{
        .is_last = left + pixels == width, .starts_row = left == 0, .iterations = iterations_of(program, pixels)};
    column.ends_row = column.is_last && std::ranges::all_of(program.steps, in_whole_iterations);
    std::array<Reach, kScratchPlace + 1> reaches{};
    add_reaches(program, column, reaches);
    const auto span_of = [&](const Plane& plane, int place, int plain_bytes) {
        const int offset = plane.row_bytes(left);
        const auto [low, high] = reaches[place];
        const bool direct = offset + low >= 0 && offset + high <= plain_bytes;
        column.direct = column.direct && direct;
        return Span{offset, plane.row_bytes(pixels), low, high, direct};
    };
    int place = kFirstSourcePlace;
    for (const SourceRow& row : program.sources)
        column.sources.push_back(span_of(plane_of(program.stage->source, row), place++, row.plain_bytes));
    place = kFirstDestinationPlace;
    for (const DestinationRow& row : program.destinations) {
        column.destinations.push_back(span_of(plane_of(program.stage->destination, row), place++, row.row_bytes));
    }
    return column;
}

}  // namespace

std::map<int, Reach> find_reaches(const Program& program, int pixels) {
    std::map<int, Reach> reaches;
    add_reaches(program, {.iterations = iterations_of(program, pixels)}, reaches);
    return reaches;
}

// Only the narrowest tiles at the two ends are copied, since copying is slow beside the quick kernels.
std::vector<Column> cut_row(const Program& program, const TileWidths& widths, bool overlaps) {
    const int width = width_of(program);
    const int unit = widths.unit;
    const auto is_direct = [&](int left) { return make_column(program, left, unit, width).direct; };
    int first = 0;
    int end = width / unit * unit;
    while (first < end && !is_direct(first)) first += unit;
    while (first < end && !is_direct(end - unit)) end -= unit;

    std::vector<Column> columns;
    const auto add = [&](int left, int right, int widest) {
        const int units = divide_up(right - left, unit);
        const int count = divide_up(units, widest / unit);
        const auto edge = [&](int64_t index) {
            return std::min(left + static_cast<int>(units * index / count) * unit, right);
        };
        for (int index = 0; index < count; ++index)
            columns.push_back(make_column(program, edge(index), edge(index + 1) - edge(index), width));
    };
    if (first == end) first = end = 0;
    add(0, first, widths.copied);
    add(first, end, widths.direct);
    const int rest = round_up(width - end, unit);
    if (overlaps && rest != 0 && rest <= std::min({kLongestOverlap, width, widths.direct}) &&
        (width - rest) % widths.start == 0) {
        Column last = make_column(program, width - rest, rest, width);
        if (last.direct) {
            columns.push_back(std::move(last));
            return columns;
        }
    }
    add(end, width, widths.copied);
    return columns;
}

std::optional<JoinedRows> join_rows(const Program& program, const TileWidths& widths) {
    const auto is_whole_tile = [&](const FrameRow& row) {
        return row.row == 0 && 1 << row.row_shift == program.tile_rows;
    };
    const auto dithers = [](const Channel& channel) { return channel.dithers; };
    const auto filters = [](const Input& input) { return input.across.weight_bits != 0; };
    if (!std::ranges::all_of(program.sources, is_whole_tile) ||
        !std::ranges::all_of(program.destinations, is_whole_tile) ||
        std::ranges::any_of(program.stage->channels, dithers) || std::ranges::any_of(program.stage->inputs, filters) ||
        width_of(program) % widths.start != 0) {
        return std::nullopt;
    }
    Column column = make_column(program, 0, widths.unit, 0);
    if (std::ranges::any_of(column.sources, [](const Span& span) { return span.low < 0; })) return std::nullopt;
    const auto in_whole_iterations = [&](const Step& step) {
        return widths.unit % step.iteration_pixels == 0 && step.margin_pixels == 0;
    };
    const int pixels = program.has_intermediates   ? widths.direct
                       : program.steps.size() == 1 ? kLongestJoinedCall
                                                   : kJoinedPixels;
    return JoinedRows{std::move(column),
                      std::ranges::all_of(program.steps, in_whole_iterations) ? std::max(pixels / widths.unit, 1) : 1};
}

}  // namespace pixmill::cpu
