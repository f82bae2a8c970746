// The steps that do a stage's arithmetic.
#pragma once

#include "backends/cpu/fusing/fuser.hpp"

namespace pixmill::cpu {

class Channels {
public:
    Channels(const Stage& stage, Builder& builder)
        : stage_(stage), builder_(builder), inputs_(stage, builder), fuser_(stage, builder, inputs_) {}

    // One row, on the component's own grid, of a channel that is not constant.
    Samples make(int channel, int row);

private:
    struct Group;

    [[nodiscard]] const Input& first_input(int channel) const {
        return stage_.inputs[stage_.channels[channel].terms[0].input];
    }
    [[nodiscard]] std::optional<FinalScaling> as_final_scaling(int channel) const;
    [[nodiscard]] bool have_same_numbers(int channel, int other) const;
    [[nodiscard]] bool travel_together(int channel, int other) const;
    [[nodiscard]] Group bundle_of(int channel) const;
    [[nodiscard]] Group matrix_of(int channel) const;
    [[nodiscard]] std::optional<BlockTable> stored_order(const Group& group) const;
    [[nodiscard]] bool weighs_pixels(const Group& group) const;

    template <class Settings>
    Value add_matrix(const char* name, const Settings& settings, const std::vector<Value>& values, Lanes lanes);
    Value fixed_matrix(const Group& group, int row);
    Value narrow_matrix(int row);
    Value real_matrix(const Group& group, int row);

    const Stage& stage_;
    Builder& builder_;
    Inputs inputs_;
    Fuser fuser_;
};

}  // namespace pixmill::cpu
