// The steps that bring a source component to a destination component's grid.
#pragma once

#include "backends/cpu/builder.hpp"

namespace pixmill::cpu {

// Arithmetic that the last filter of a sum of codes does on the side: its weights are multiplied, then it rounds.
struct FinalScaling {
    int factor = 1;
    Rounding rounding{};

    bool operator==(const FinalScaling&) const = default;
};

inline bool is_moved(const Channel& channel) { return channel.arithmetic == Arithmetic::move && !channel.clamps; }

Lanes stored_lanes(const Format& format);

// Source components that travel together, lane by lane. They have one grid and one filter down, and none across.
using Bundle = std::vector<int>;
constexpr int kSpareLane = -1;

// True if a component is stored as nothing but such lanes.
bool is_plain(const Format& format, int component, Lanes lanes);

// The components of a plane's pixels in stored order, if each sample fills a lane. Otherwise empty.
Bundle stored_bundle(const Format& format, int plane);

class Inputs {
public:
    Inputs(const Stage& stage, Builder& builder);

    // The weighted sum for a row of the destination's grid, with neither the input's offset nor its lift. The bundle,
    // if any, takes the place of the input's component.
    Value sum(const Input& input, int row, const FinalScaling& scaling = {}, const Bundle& bundle = {});

    // The same before the filter across.
    Value filter_down(const Input& input, const Bundle& bundle, int row, int repeat = 1,
                      const FinalScaling& scaling = {});

    // The stored bits.
    Value unpack(const Bundle& bundle, int row, int repeat = 1);

    // A plain plane of bytes, where it is.
    Value stored_bytes(int component, int row);

    Value end(const Value& value, const FinalScaling& scaling);
    Value widen(const Value& value);

    // True if unpacking any other component brings this one along.
    [[nodiscard]] bool is_split(int component) const;

    // True if a channel's destination plane is just what splitting its source gives.
    [[nodiscard]] bool is_moved_whole(int channel) const;

    // The largest that a sum of integers can be.
    [[nodiscard]] int largest(const Input& input) const;

private:
    void add_edge_moves(int component);
    void prepare_split();
    [[nodiscard]] bool fits_codes(const Input& input, int weight_bits) const;
    Value split(int component, int row);
    Value read(const Bundle& bundle, int row, int repeat);
    Value weigh(const std::vector<Operand>& taps, Sum sum, const Value& kind, const FinalScaling& scaling);
    Value shrink(const Value& value, const Filter& filter, const FinalScaling& scaling);
    Value stretch(const Value& value, const Filter& filter, const FinalScaling& scaling);

    const Stage& stage_;
    Builder& builder_;
    std::array<Margin, kComponents> margins_{};  // All values on a source component's grid share one.
    Bundle split_components_;
    Lanes split_lanes_ = Lanes::codes;
    Margin split_margin_;
    std::optional<Transpose> split_;
};

}  // namespace pixmill::cpu
