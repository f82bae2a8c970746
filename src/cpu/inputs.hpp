// The steps that bring a source component to a destination component's grid.
#pragma once

#include "cpu/builder.hpp"

namespace pixmill::cpu {

// Arithmetic that the last filter of a sum of codes does on the side: its weights are multiplied, then it rounds.
struct Ending {
    int factor = 1;
    Rounding rounding{};

    bool operator==(const Ending&) const = default;
};

Lanes stored_lanes(const Format& format);

// Where the samples of a value lie.
inline SampleLayout layout_of(Lanes lanes) { return {.block_bytes = lane_bytes(lanes)}; }

// True if a component is stored as nothing but its lanes.
bool is_plain(const Format& format, int component);

class Inputs {
public:
    Inputs(const Plan& plan, Builder& builder);

    // The weighted sum for a row of the destination's grid, with neither the input's offset nor its lift.
    Value sum(const Input& input, int row, const Ending& ending = {});

    // The stored bits.
    Value unpack(int component, int row, int repeat = 1);

    // Whatever the lanes, without a margin.
    Value end(const Value& value, const Ending& ending);
    Value widen(const Value& value);

    // The largest that a sum of integers can be.
    [[nodiscard]] int largest(const Input& input) const;

private:
    void add_edge_moves(int component);
    Value read(int component, int row, int repeat);
    Value weigh(const std::vector<Operand>& taps, Sum sum, const Value& kind, const Ending& ending);
    Value filter_down(const Input& input, int row, int repeat, const Ending& ending);
    Value shrink(const Value& value, const Filter& filter, const Ending& ending);
    Value stretch(const Value& value, const Filter& filter, const Ending& ending);

    const Plan& plan_;
    Builder& builder_;
    std::array<Margin, kComponents> margins_{};  // All values on a source component's grid share one.
};

}  // namespace pixmill::cpu
