// The steps that do a stage's arithmetic.
#pragma once

#include "backends/cpu/inputs.hpp"

namespace pixmill::cpu {

// Where the finished samples of one channel lie.
struct Samples {
    Operand stream;
    SampleLayout layout;
    int bits = 0;
    int shift = 0;               // Still to be applied.
    bool has_constants = false;  // The stream also holds the rest of the destination's blocks.
};

// A channel of fixed arithmetic with the offsets of its columns folded into the bias, which may wrap as the sums do.
template <class ColumnOf>
MatrixRow<int16_t, int32_t> fixed_row(const Channel& channel, ColumnOf column_of, const std::array<int, 3>& offsets) {
    MatrixRow<int16_t, int32_t> row{.low = static_cast<int32_t>(channel.low),
                                    .high = static_cast<int32_t>(channel.high)};
    int64_t bias = channel.fixed_bias;
    for (const Term& term : channel.terms) {
        row.factors[column_of(term)] = static_cast<int16_t>(term.fixed);
        bias -= int64_t{term.fixed} * offsets[column_of(term)];
    }
    row.bias = static_cast<int32_t>(bias);
    return row;
}

class Channels {
public:
    Channels(const Stage& stage, Builder& builder) : stage_(stage), builder_(builder), inputs_(stage, builder) {}

    // One row, on the component's own grid, of a channel that is not constant.
    Samples make(int channel, int row);

private:
    struct Group;

    [[nodiscard]] const Input& first_input(int channel) const {
        return stage_.inputs[stage_.channels[channel].terms[0].input];
    }
    [[nodiscard]] Samples samples_in(const Value& value, int lane, int channel) const;
    [[nodiscard]] std::optional<Ending> as_ending(int channel) const;
    [[nodiscard]] bool have_same_numbers(int channel, int other) const;
    [[nodiscard]] bool travel_together(int channel, int other) const;
    [[nodiscard]] Group bundle_of(int channel) const;
    [[nodiscard]] Group matrix_of(int channel) const;

    template <class Settings>
    Value add_matrix(const char* name, const Settings& settings, const std::vector<Value>& values, Lanes lanes);
    Value fixed_matrix(const Group& group, int row);
    Value real_matrix(const Group& group, int row);

    const Stage& stage_;
    Builder& builder_;
    Inputs inputs_;
};

}  // namespace pixmill::cpu
