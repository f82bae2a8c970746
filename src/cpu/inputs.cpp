#include "cpu/inputs.hpp"

#include <algorithm>

namespace pixmill::cpu {
namespace {

// The offsets of a filter's leftmost and rightmost taps.
std::pair<int, int> reach_of(const Filter& filter) {
    std::pair reach{0, 0};
    for (const auto& taps : filter.phases) {
        reach = {std::min(reach.first, taps.front().offset), std::max(reach.second, taps.back().offset)};
    }
    return reach;
}

}  // namespace

Lanes stored_lanes(const Format& format) {
    return format.sample == Sample::float32 ? Lanes::floats
           : format.sample == Sample::half  ? Lanes::halves
                                            : Lanes::codes;
}

bool is_plain(const Format& format, int component) {
    const int plane = format.components[component].plane;
    const auto in_plane = [&](const Component& other) { return other.present() && other.plane == plane; };
    return layout_of(format, component) == layout_of(stored_lanes(format)) &&
           std::count_if(format.components.begin(), format.components.end(), in_plane) == 1 &&
           format.planes[plane].filler == Plane{}.filler;
}

Inputs::Inputs(const Plan& plan, Builder& builder) : plan_(plan), builder_(builder) {
    for (const Input& input : plan.inputs) {
        const auto [leftmost, rightmost] = reach_of(input.across);
        Margin& margin = margins_[input.component];
        margin = {std::max(margin.left, -leftmost), std::max(margin.right, rightmost - (input.across.advance - 1))};
        if (input.down.by_field) {
            builder.program().row_edges[plan.source.format->components[input.component].plane].by_field = true;
        }
    }
    for (int component = 0; component < kComponents; ++component) add_edge_moves(component);
}

void Inputs::add_edge_moves(int component) {
    int end = 0;
    for (const Input& input : plan_.inputs) {
        if (input.component != component) continue;
        const int columns = plan_.source.format->components[component].columns(plan_.source.width);
        const int periods = divide_up(columns, input.across.advance);
        end = std::max(end, (periods - 1) * input.across.advance + reach_of(input.across).second + 1);
    }
    if (end == 0) return;
    const Component& samples = plan_.source.format->components[component];
    const SampleLayout layout = layout_of(*plan_.source.format, component);
    const Route route{.from = layout, .to = layout, .bits = samples.depth};
    auto& moves = builder_.program().edge_moves[samples.plane];
    const int columns = samples.columns(plan_.source.width);
    for (int column = -margins_[component].left; column < 0; ++column) add_bit_moves(route, 0, column, moves);
    for (int column = columns; column < end; ++column) add_bit_moves(route, columns - 1, column, moves);
}

int Inputs::largest(const Input& input) const {
    return plan_.source.format->largest_code(input.component) << input.weight_bits();
}

Value Inputs::unpack(int component, int row, int repeat) {
    const Format& format = *plan_.source.format;
    const Component& samples = format.components[component];
    const int place = builder_.source_place(samples.plane, row);
    const Value kind{place, 0, stored_lanes(format), samples.step_x / repeat,
                     repeat == 1 ? margins_[component] : Margin{}};
    const int bytes = lane_bytes(kind.lanes);
    if (is_plain(format, component) && samples.depth == 8 * bytes && repeat == 1) return kind;
    const Route route{.from = layout_of(format, component),
                      .to = layout_of(kind.lanes),
                      .bits = samples.depth,
                      .first = -kind.margin.left,
                      .repeat = repeat};
    return builder_.unpack({.routes = {route}, .block_bytes = bytes}, place, kind);
}

Value Inputs::read(int component, int row, int repeat) {
    const Value value = unpack(component, row, repeat);
    const Format& format = *plan_.source.format;
    if (format.sample != Sample::premiere_16u) return value;
    const Ending limit{.rounding = {.high = static_cast<uint16_t>(format.largest_code(component))}};
    return weigh({value.read(-value.margin.left, builder_.lanes_of(value.lanes))}, {.weights = {1}}, value, limit);
}

Value Inputs::widen(const Value& value) {
    if (value.lanes == Lanes::finite) return value;
    Value kind = value;
    kind.lanes = Lanes::finite;
    const int samples = builder_.lanes_of(Lanes::codes);
    return builder_.compute("widen", Widen{value.lanes}, {value.read(-value.margin.left, samples)}, kind, samples);
}

Value Inputs::weigh(const std::vector<Operand>& taps, Sum sum, const Value& kind, const Ending& ending) {
    sum.lanes = kind.lanes;
    sum.taps = static_cast<int>(taps.size());
    sum.rounding = ending.rounding;
    for (int& weight : sum.weights) weight *= ending.factor;
    return builder_.compute(sum.taps == 1 ? "rescale" : "filter", sum, taps, kind, builder_.lanes_of(kind.lanes));
}

Value Inputs::end(const Value& value, const Ending& ending) {
    if (ending == Ending{}) return value;
    const Value kind{.sample_pixels = value.sample_pixels};
    return weigh({value.read(0, builder_.lanes_of(value.lanes))}, {.weights = {1}}, kind, ending);
}

Value Inputs::filter_down(const Input& input, int row, int repeat, const Ending& ending) {
    const bool in_floats = input.weight_bits() != 0 && (plan_.source.format->is_float() || largest(input) > UINT16_MAX);
    std::vector<Operand> operands;
    Sum sum;
    Value value;
    for (const Tap& tap : input.down.taps(row)) {
        value = read(input.component, input.down.unclamped_index(row, tap), repeat);
        if (in_floats) value = widen(value);
        sum.weights.at(operands.size()) = tap.weight;
        operands.push_back(value.read(-value.margin.left, builder_.lanes_of(value.lanes)));
    }
    if (input.down.weight_bits == 0) return end(value, ending);
    return weigh(operands, sum, value, ending);
}

Value Inputs::shrink(const Value& value, const Filter& filter, const Ending& ending) {
    std::vector<Operand> operands;
    Sum sum{.stride = filter.advance};
    for (const Tap& tap : filter.taps(0)) {
        sum.weights.at(operands.size()) = tap.weight;
        operands.push_back(value.read(tap.offset, builder_.lanes_of(value.lanes) * sum.stride));
    }
    return weigh(operands, sum, {.lanes = value.lanes, .sample_pixels = value.sample_pixels * sum.stride}, ending);
}

Value Inputs::stretch(const Value& value, const Filter& filter, const Ending& ending) {
    Stretch settings{.lanes = value.lanes, .rounding = ending.rounding};
    const int samples = builder_.lanes_of(value.lanes);
    const int bytes = lane_bytes(value.lanes);
    const int window_samples = builder_.target().window_bytes / bytes;
    const int leftmost = reach_of(filter).first;
    for (int lane = 0; lane < samples; ++lane) {
        const auto& taps = filter.taps(lane);
        for (size_t side = 0; side < taps.size(); ++side) {
            const int sample = filter.unclamped_index(lane % window_samples, taps[side]) - leftmost;
            for (int byte = 0; byte < bytes; ++byte) {
                settings.indices.at(side)[lane * bytes + byte] = static_cast<uint8_t>(sample * bytes + byte);
            }
            settings.code_weights[side][lane] = static_cast<uint16_t>(taps[side].weight * ending.factor);
            if (value.lanes == Lanes::finite)
                settings.float_weights[side][lane] = static_cast<float>(taps[side].weight);
        }
        if (taps.size() == 1) std::fill_n(&settings.indices[1][static_cast<size_t>(lane) * bytes], bytes, kNoByte);
    }
    Operand operand = value.read(leftmost, samples / filter.period());
    operand.high = builder_.target().vector_bytes;
    const Value kind{.lanes = value.lanes, .sample_pixels = value.sample_pixels / filter.period()};
    return builder_.compute("stretch", settings, {operand}, kind, samples);
}

Value Inputs::sum(const Input& input, int row, const Ending& ending) {
    const Filter& across = input.across;
    // Without weights a filter repeats samples, which the unpacking does for nothing.
    if (across.weight_bits == 0) return filter_down(input, row, across.period(), ending);
    const Value value = filter_down(input, row, 1, {});
    return across.period() == 1 ? shrink(value, across, ending) : stretch(value, across, ending);
}

}  // namespace pixmill::cpu
