#include "plan/planner.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/half.hpp"
#include "common/text.hpp"
#include "plan/arithmetic.hpp"
#include "plan/colour.hpp"
#include "plan/sides.hpp"

namespace pixmill {
namespace {

void check_scale_and_bias(const Format& destination, const Options& options) {
    const Options plain;
    if (options.scale == plain.scale && options.bias == plain.bias) return;
    if (!destination.is_float()) refuse("scale and bias need float output, which ", destination.name(), " is not");
    // Within these limits no device can overflow or meet a denormal that shows in the result.
    const auto usable = [](float value) {
        return value == 0 || (std::abs(value) >= 1e-12F && std::abs(value) <= 1e12F);
    };
    for (const auto& [values, label] : {std::pair{options.scale, "scale"}, std::pair{options.bias, "bias"}}) {
        for (const float value : values) {
            if (!usable(value))
                refuse("the ", label, " ", value, " is neither 0 nor of a magnitude from 1e-12 to 1e12");
        }
    }
}

void check_interlacing(const Stage& stage) {
    for (const Format* format : {stage.source.format, stage.destination.format}) {
        if (format->step_y() > 2) {
            fail(Status::unsupported, format->name(),
                 " cannot be interlaced: 4:1:0 has no chroma positions for fields");
        }
    }
}

// As make_filter takes it. A flip to the same chroma grid only reverses the planes, so that it loses nothing, and
// moves chroma by less than a sample. But it never gives one field the other's chroma.
int flipped_height(const Stage& stage, const Options& options) {
    const Format& from = *stage.source.format;
    const Format& to = *stage.destination.format;
    const bool same_grid =
        from.step_x() == to.step_x() && from.step_y() == to.step_y() && stage.source.siting == stage.destination.siting;
    const bool swaps = options.interlaced && flip_swaps_fields(from.step_y(), stage.source.height);
    return options.flip && (!same_grid || swaps) ? stage.source.height : 0;
}

int find_or_add_input(Stage& stage, int source_component, int destination_component, const Options& options) {
    const bool nearest = options.chroma_up == ChromaUp::nearest;
    const Component& from = stage.source.format->components[source_component];
    const Component& to = stage.destination.format->components[destination_component];
    const Siting from_siting = stage.source.siting;
    const Siting to_siting = stage.destination.siting;
    Input input{.component = source_component, .across = {}, .down = {}};
    input.across =
        make_filter({from.step_x, from_siting == Siting::center}, {to.step_x, to_siting == Siting::center}, nearest);
    const int flipped = flipped_height(stage, options);
    input.down = options.interlaced ? make_field_filter(from.step_y, to.step_y, nearest, flipped)
                                    : make_filter({from.step_y, from_siting != Siting::topleft},
                                                  {to.step_y, to_siting != Siting::topleft}, nearest, flipped);
    // With black and neutral chroma at 0, greys stay exactly grey and float32 spends its bits on the signal.
    input.offset = static_cast<int>(std::ldexp(coding(stage.source, source_component).zero, input.weight_bits()));

    const auto same = [&](const Input& other) {
        return other.component == input.component && other.across == input.across && other.down == input.down;
    };
    const auto found = std::find_if(stage.inputs.begin(), stage.inputs.end(), same);
    const auto index = static_cast<int>(found - stage.inputs.begin());
    if (found == stage.inputs.end()) stage.inputs.push_back(std::move(input));
    return index;
}

// The destination's coding and bounds, with the caller's scale and bias folded in.
std::pair<Coding, Bounds> output_coding(const Side& destination, int component, const Options& options) {
    const Bounds bounds = code_bounds(destination, component, options.clip);
    if (!destination.format->is_float()) return {coding(destination, component), bounds};
    const Coding code{options.scale[component], options.bias[component]};
    if (!std::isfinite(bounds.low)) return {code, bounds};
    const double first = code.scale * bounds.low + code.zero;
    const double second = code.scale * bounds.high + code.zero;
    return {code, {std::min(first, second), std::max(first, second)}};
}

ExactChannel exact_channel(Stage& stage, const Mix& mix, int component, const Options& options) {
    const auto [code, bounds] = output_coding(stage.destination, component, options);
    ExactChannel exact{.terms = {}, .bias = code.zero, .bounds = bounds};
    std::array<double, kComponents> weights{};
    if (component != kAlpha) {
        std::copy(mix[component].begin(), mix[component].end(), weights.begin());
    } else if (stage.source.format->components[kAlpha].present()) {
        weights[kAlpha] = 1;
    } else {
        exact.bias += code.scale;
    }
    for (int source = 0; source < kComponents; ++source) {
        if (weights[source] == 0 || code.scale == 0) continue;
        const int input = find_or_add_input(stage, source, component, options);
        const double factor = weights[source] * code.scale / coding(stage.source, source).scale;
        exact.terms.push_back({input, std::ldexp(factor, -stage.inputs[input].weight_bits())});
    }
    return exact;
}

// Keeps the mark only on the assumed tags that shaped the result.
void forget_idle_assumptions(Stage& stage) {
    int mattered = 0;
    bool reads_source_chroma = false;
    for (int index = 0; index < kAlpha; ++index) {
        const Channel& channel = stage.channels[index];
        if (channel.terms.size() > 1) mattered |= PIXMILL_TAG_MATRIX;
        if (channel.arithmetic != Arithmetic::move && !channel.terms.empty()) mattered |= PIXMILL_TAG_RANGE;
        if (channel.shift != 0 || channel.clamps) mattered |= PIXMILL_TAG_RANGE;
    }
    for (const Input& input : stage.inputs) {
        if (input.weight_bits() == 0) continue;
        mattered |= PIXMILL_TAG_SITING;
        reads_source_chroma = reads_source_chroma || (input.component != 0 && stage.source.format->subsampled());
    }
    stage.source.assumed &= reads_source_chroma ? mattered : mattered & ~PIXMILL_TAG_SITING;
    stage.destination.assumed &= mattered;
}

}  // namespace

Plan make_plan(const Image& source, const Image& destination, const Options& options) {
    Stage stage;
    std::tie(stage.source, stage.destination) = resolve_sides(source, destination);
    if (options.interlaced) check_interlacing(stage);
    check_scale_and_bias(*stage.destination.format, options);

    const Mix mix = colour_mix(stage.source, stage.destination);
    ExactChannels exact;
    for (int component = 0; component < kComponents; ++component) {
        if (!stage.destination.format->components[component].present()) continue;
        exact[component] = exact_channel(stage, mix, component, options);
    }
    choose_arithmetic(exact, options.dither, stage);
    forget_idle_assumptions(stage);
    return {stage.source, stage.destination, {stage}, options.flip, options.interlaced};
}

Plan make_fill_plan(const Image& destination, const Colour& colour, const Options& options) {
    Stage stage;
    stage.destination = resolve_fill_side(destination);
    stage.destination.assumed &= ~PIXMILL_TAG_SITING;
    check_scale_and_bias(*stage.destination.format, options);
    const std::array<float, kComponents> rgba{colour.red, colour.green, colour.blue, colour.alpha};
    for (const float value : rgba) {
        if (!(std::abs(value) <= kLargestHalf)) refuse("the colour's value ", value, " is not within +-65504");
    }

    const Mix mix = colour_mix(stage.source, stage.destination);
    ExactChannels exact;
    for (int component = 0; component < kComponents; ++component) {
        if (!stage.destination.format->components[component].present()) continue;
        double value = rgba[kAlpha];
        if (component != kAlpha) {
            // Relative to green, so that a grey's chroma is exactly neutral.
            const auto& row = mix[component];
            const double green = rgba[1];
            value =
                std::round(row[0] + row[1] + row[2]) * green + row[0] * (rgba[0] - green) + row[2] * (rgba[2] - green);
        }
        const auto [code, bounds] = output_coding(stage.destination, component, options);
        exact[component] = {.terms = {}, .bias = code.scale * value + code.zero, .bounds = bounds};
    }
    choose_arithmetic(exact, Dither::none, stage);
    return {stage.source, stage.destination, {stage}};
}

}  // namespace pixmill
