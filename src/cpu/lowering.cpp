// From a plan to the steps that make each destination row of a tile.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "cpu/inputs.hpp"
#include "cpu/tiling.hpp"

namespace pixmill::cpu {
namespace {

// How many source rows a tile reads if it starts at `first_row`.
size_t count_source_rows(const Plan& plan, int first_row, int tile_rows) {
    std::set<std::pair<int, int>> rows;
    for (const Input& input : plan.inputs) {
        for (int row = first_row; row < first_row + tile_rows; ++row) {
            for (const Tap& tap : input.down.taps(row))
                rows.emplace(input.component, input.down.unclamped_index(row, tap));
        }
    }
    return rows.size();
}

// A tile is one period of every filter down. Rows that lie between the same two chroma rows go together.
void choose_rows(const Plan& plan, Program& program) {
    const Format& format = *plan.destination.format;
    program.tile_rows = format.step_y();
    for (int index = 0; index < kComponents; ++index) {
        for (const Term& term : plan.channels[index].terms) {
            const int period = plan.inputs[term.input].down.period() * format.components[index].step_y;
            program.tile_rows = std::lcm(program.tile_rows, period);
        }
    }
    for (int row = 1; row < program.tile_rows && format.step_y() == 1; ++row) {
        if (count_source_rows(plan, row, program.tile_rows) <
            count_source_rows(plan, program.first_row, program.tile_rows)) {
            program.first_row = row;
        }
    }
}

void add_constant(const SampleLayout& layout, int depth, uint32_t constant, std::span<uint8_t> block, int first_slot) {
    std::vector<BitMove> moves;
    for (int slot = first_slot; slot < layout.block_samples; ++slot) {
        add_bit_moves({.from = {}, .to = layout, .bits = depth}, 0, slot, moves);
    }
    for (const BitMove& move : moves) {
        block[move.to_byte] |= constant >> (8 * move.from_byte + move.from_bit) << move.to_bit & move.mask();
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
        add_constant(layout_of(*side.format, index), component.depth, UINT32_MAX, unused, used);
    }
}

// The channels that one matrix kernel makes, and its inputs in the order of their components.
struct Group {
    std::vector<int> channels;
    std::vector<int> inputs;

    [[nodiscard]] int column(const Term& term) const {
        return static_cast<int>(std::find(inputs.begin(), inputs.end(), term.input) - inputs.begin());
    }

    template <class Rows>
    [[nodiscard]] Shape shape(const Rows& rows) const {
        if (inputs.size() == 1) return Shape::one_to_one;
        if (channels.size() < 3) return channels.size() == 1 ? Shape::three_to_one : Shape::three_to_two;
        return rows[0].factors[1] == 0 && rows[2].factors[2] == 0 ? Shape::luma_chroma : Shape::three_to_three;
    }
};

class Lowering {
public:
    Lowering(const Plan& plan, const Target& target)
        : plan_(plan), to_(*plan.destination.format), builder_(plan, target), inputs_(plan, builder_) {}

    Program run() {
        Program& program = builder_.program();
        choose_rows(plan_, program);
        mark_unused_bits(plan_.destination, program);
        for (int row = program.first_row; row < program.first_row + program.tile_rows; ++row) {
            for (int plane = 0; plane < to_.plane_count; ++plane) {
                // A chroma row follows the last of its picture rows, whose samples it shares.
                const int row_pixels = to_.planes[plane].row_pixels;
                if ((row + 1) % row_pixels == 0) make_row(plane, row / row_pixels);
            }
        }
        return builder_.finish();
    }

private:
    void make_row(int plane_index, int row) {
        const Plane& plane = to_.planes[plane_index];
        const int place = builder_.destination_place(plane_index, row);
        GatherRequest request{.routes = {}, .block_bytes = plane.block_bytes, .constant = plane.filler};
        std::vector<Operand> streams;
        for (int index = 0; index < kComponents; ++index) {
            const Component& component = to_.components[index];
            if (!component.present() || component.plane != plane_index) continue;
            const Channel& channel = plan_.channels[index];
            Route route{.from = {}, .to = layout_of(to_, index), .bits = component.depth};
            Operand stream;
            if (channel.arithmetic == Arithmetic::constant) {
                add_constant(route.to, component.depth, channel.constant, request.constant, 0);
                continue;
            }
            if (channel.arithmetic == Arithmetic::move && !channel.clamps) {
                const int moved = plan_.inputs[channel.terms[0].input].component;
                route.from = layout_of(*plan_.source.format, moved);
                route.bits = plan_.source.format->components[moved].depth;
                route.shift = channel.shift;
                stream.place = builder_.source_place(plan_.source.format->components[moved].plane, row);
            } else {
                const Value value = compute(index, row);
                if (is_plain(to_, index) && builder_.redirect(value, place)) return;
                route.from = layout_of(value.lanes);
                // Clamped codes have no higher bits, and whole bytes need no mask.
                if (is_alone_in_bytes(index)) route.bits = round_up(route.bits, 8);
                stream = {.place = value.place, .offset = value.offset};
            }
            route.stream = static_cast<int>(std::find(streams.begin(), streams.end(), stream) - streams.begin());
            if (route.stream == static_cast<int>(streams.size())) streams.push_back(stream);
            request.routes.push_back(route);
        }
        builder_.pack(request, streams, place, plane.block_pixels);
    }

    // True if every sample starts a 16-bit word that holds no other.
    [[nodiscard]] bool is_alone_in_bytes(int index) const {
        const auto starts_word = [](const Component& component) {
            return std::all_of(component.bit_offsets.begin(), component.bit_offsets.end(),
                               [](int bit) { return bit % 16 == 0; });
        };
        return to_.components[index].depth > 8 &&
               std::all_of(to_.components.begin(), to_.components.end(), starts_word);
    }

    Value compute(int index, int row) {
        const Channel& channel = plan_.channels[index];
        const Input& input = plan_.inputs[channel.terms[0].input];
        if (channel.arithmetic == Arithmetic::move) {
            return inputs_.end(inputs_.unpack(input.component, row), {1 << channel.shift, limits_of(channel)});
        }
        if (const auto ending = as_ending(channel)) return inputs_.sum(input, row, *ending);
        const Group group = group_of(index);
        Value value = channel.arithmetic == Arithmetic::fixed ? fixed_matrix(group, row) : real_matrix(group, row);
        value.place +=
            static_cast<int>(std::find(group.channels.begin(), group.channels.end(), index) - group.channels.begin());
        return value;
    }

    static Rounding limits_of(const Channel& channel) {
        if (!channel.clamps) return {};
        return {.low = static_cast<uint16_t>(channel.low), .high = static_cast<uint16_t>(channel.high)};
    }

    // Averages and changes of depth never leave 16 bits.
    [[nodiscard]] std::optional<Ending> as_ending(const Channel& channel) const {
        if (channel.arithmetic != Arithmetic::fixed || channel.terms.size() > 1) return std::nullopt;
        const Input& input = plan_.inputs[channel.terms[0].input];
        const int64_t factor = channel.terms[0].fixed * (int64_t{1} << input.lift);
        const int64_t bias = channel.fixed_bias - factor * input.offset;
        if (factor < 1 || bias < 0 || channel.shift > 15 || factor * inputs_.largest(input) + bias > UINT16_MAX) {
            return std::nullopt;
        }
        Ending ending{static_cast<int>(factor), limits_of(channel)};
        ending.rounding.bias = static_cast<uint16_t>(bias);
        ending.rounding.shift = channel.shift;
        return ending;
    }

    [[nodiscard]] Group group_of(int index) const {
        const auto kind = [&](int at) {
            const Channel& channel = plan_.channels[at];
            const Component& component = to_.components[at];
            return std::tuple(channel.terms.size() > 1 ? -1 : at, channel.arithmetic, channel.shift, channel.dithers,
                              component.step_x, component.step_y);
        };
        Group group;
        for (int other = 0; other < kComponents; ++other) {
            if (kind(other) != kind(index)) continue;
            group.channels.push_back(other);
            for (const Term& term : plan_.channels[other].terms) {
                if (group.column(term) == static_cast<int>(group.inputs.size())) group.inputs.push_back(term.input);
            }
        }
        std::sort(group.inputs.begin(), group.inputs.end(),
                  [&](int a, int b) { return plan_.inputs[a].component < plan_.inputs[b].component; });
        return group;
    }

    // Two inputs are made three by repeating one, whose factors are zero.
    template <class Settings>
    Value add_matrix(const char* name, const Settings& settings, const std::vector<Value>& values, Lanes lanes) {
        const int samples = builder_.lanes_of(Lanes::codes);
        std::vector<Operand> operands;
        for (const Value& value : values) operands.push_back(value.read(0, samples));
        operands.resize(input_count(settings.shape), operands[0]);
        const Value kind{.lanes = lanes, .sample_pixels = values[0].sample_pixels};
        return builder_.compute(name, settings, operands, kind, samples, output_count(settings.shape));
    }

    Value fixed_matrix(const Group& group, int row) {
        FixedMatrix matrix{.shift = plan_.channels[group.channels[0]].shift};
        std::vector<Value> values;
        std::array<int64_t, 3> offsets{};  // Those that are left for the biases.
        for (const int index : group.inputs) {
            const Input& input = plan_.inputs[index];
            const int offset = input.offset << input.lift;
            Ending ending{.factor = 1 << input.lift};
            if (inputs_.largest(input) << input.lift > INT16_MAX) {
                ending.rounding.bias = static_cast<uint16_t>(-offset);
            } else {
                offsets[values.size()] = offset;
                if (values.empty()) {
                    matrix.first_lift = input.lift;
                    ending = {};
                }
            }
            values.push_back(inputs_.sum(input, row, ending));
        }
        for (size_t at = 0; at < group.channels.size(); ++at) {
            const Channel& channel = plan_.channels[group.channels[at]];
            auto& made = matrix.rows[at];
            int64_t bias = channel.fixed_bias;
            for (const Term& term : channel.terms) {
                made.factors[group.column(term)] = static_cast<int16_t>(term.fixed);
                bias -= term.fixed * offsets[group.column(term)];
            }
            made.bias = static_cast<int32_t>(bias);
            made.low = static_cast<int32_t>(channel.low);
            made.high = static_cast<int32_t>(channel.high);
        }
        matrix.shape = group.shape(matrix.rows);
        return add_matrix("fixed", matrix, values, Lanes::codes);
    }

    Value real_matrix(const Group& group, int row) {
        const Channel& first = plan_.channels[group.channels[0]];
        RealMatrix matrix{.to = stored_lanes(to_), .flushes = first.flushes, .dithers = first.dithers};
        if (matrix.dithers) {
            matrix.row = row;
            matrix.row_pixels = to_.components[group.channels[0]].step_y;
        }
        std::vector<Value> values;
        for (const int index : group.inputs) {
            matrix.offsets[values.size()] = static_cast<float>(plan_.inputs[index].offset);
            values.push_back(inputs_.sum(plan_.inputs[index], row));
        }
        const auto differs = [&](const Value& value) { return value.lanes != values[0].lanes; };
        if (values[0].lanes == Lanes::halves || std::any_of(values.begin(), values.end(), differs)) {
            for (Value& value : values) value = inputs_.widen(value);
        }
        matrix.from = values[0].lanes;
        for (size_t at = 0; at < group.channels.size(); ++at) {
            const Channel& channel = plan_.channels[group.channels[at]];
            matrix.rows[at] = {.bias = channel.real_bias, .low = channel.low, .high = channel.high};
            matrix.clamps =
                matrix.clamps || (channel.clamps && (std::isfinite(channel.low) || std::isfinite(channel.high)));
            for (const Term& term : channel.terms) {
                matrix.rows[at].factors[group.column(term)] = std::ldexp(term.real, plan_.inputs[term.input].lift);
            }
        }
        matrix.shape = group.shape(matrix.rows);
        const auto shares_luma = [&](const auto& other) {
            return other.bias == matrix.rows[0].bias && other.factors[0] == matrix.rows[0].factors[0];
        };
        if (matrix.shape == Shape::luma_chroma && !std::all_of(matrix.rows.begin(), matrix.rows.end(), shares_luma)) {
            matrix.shape = Shape::three_to_three;
        }
        return add_matrix("real", matrix, values, matrix.to);
    }

    const Plan& plan_;
    const Format& to_;
    Builder builder_;
    Inputs inputs_;
};

}  // namespace

Program make_program(const Plan& plan, const Target& target) { return lay_out_tile(Lowering(plan, target).run()); }

}  // namespace pixmill::cpu
