// A plan in words, for `pixmill explain`.
#include <bit>
#include <cmath>

#include "common/half.hpp"
#include "common/text.hpp"
#include "plan/planner.hpp"

namespace pixmill {
namespace {

std::string_view component_name(const Format& format, int component) {
    constexpr std::array<std::string_view, kComponents> kYuv{"Y", "Cb", "Cr", "A"};
    constexpr std::array<std::string_view, kComponents> kRgb{"R", "G", "B", "A"};
    return (format.model == Model::rgb ? kRgb : kYuv)[component];
}

std::string describe_side(const Side& side) {
    std::string text = concat(side.format->name(), " ", side.width, "x", side.height);
    const auto add = [&]<class Tag>(std::string_view label, Tag tag, int bit) {
        if (tag != Tag::unspecified)
            text += concat(", ", label, " ", tag, (side.assumed & bit) != 0 ? " (assumed)" : "");
    };
    add("matrix", side.matrix, PIXMILL_TAG_MATRIX);
    add("range", side.range, PIXMILL_TAG_RANGE);
    add("siting", side.siting, PIXMILL_TAG_SITING);
    if (side.format->bottom_up) text += ", rows stored bottom to top";
    return text;
}

std::string describe_filter(std::string_view direction, const Filter& filter) {
    if (filter.is_identity()) return {};
    std::string text = concat(" ", direction, filter.by_field ? " by field " : " ");
    if (filter.weight_bits == 0) return concat(text, "repeated");
    for (const auto& taps : filter.phases) {
        text += '[';
        for (const Tap& tap : taps) text += concat(tap.weight, &tap == &taps.back() ? "]" : " ");
    }
    return text;
}

// A resampled input is marked with one prime, or two if it is the component's second.
std::string input_name(const Stage& stage, int index) {
    const Input& input = stage.inputs[index];
    std::string text(component_name(*stage.source.format, input.component));
    for (int other = 0; other <= index && input.resamples(); ++other) {
        if (stage.inputs[other].component == input.component && stage.inputs[other].resamples()) text += '\'';
    }
    return text;
}

template <class Number>
std::string signed_part(Number value) {
    return concat(value < 0 ? " - " : " + ", std::abs(value));
}

std::string describe_sum(const Stage& stage, const Channel& channel) {
    const bool fixed = channel.arithmetic == Arithmetic::fixed;
    std::string text = fixed ? concat(channel.fixed_bias) : concat(channel.real_bias);
    for (const Term& term : channel.terms) {
        const Input& input = stage.inputs[term.input];
        const std::string value = input_name(stage, term.input);
        text += fixed ? signed_part(term.fixed * (1 << input.lift)) : signed_part(term.real);
        text += input.offset == 0 ? concat(" ", value) : concat(" (", value, " - ", input.offset, ")");
    }
    return fixed ? concat("(", text, ") >> ", channel.shift, ", in integers") : concat(text, ", in float32");
}

std::string describe_narrow_sum(const Stage& stage, const Channel& channel) {
    std::string text = concat(channel.fixed_bias);
    for (const Term& term : channel.terms) {
        text += concat(term.fixed < 0 ? " - (" : " + (", std::abs(term.fixed), " ", input_name(stage, term.input),
                       " >> ", 16 - stage.inputs[term.input].lift, ")");
    }
    return concat("(", text, ") >> ", channel.shift, ", in 16-bit integers");
}

std::string describe_channel(const Stage& stage, const Channel& channel) {
    const Format& to = *stage.destination.format;
    std::string text;
    if (channel.arithmetic == Arithmetic::constant) {
        if (to.sample == Sample::float32) return concat(std::bit_cast<float>(channel.constant));
        return to.sample == Sample::half ? concat(half_to_float(channel.constant)) : concat(channel.constant);
    }
    if (channel.arithmetic == Arithmetic::move) {
        text = input_name(stage, channel.terms[0].input);
        if (channel.shift != 0) text += concat(" << ", channel.shift);
    } else {
        text = channel.arithmetic == Arithmetic::narrow ? describe_narrow_sum(stage, channel)
                                                        : describe_sum(stage, channel);
    }
    if (channel.dithers) text += ", dithered";
    if (channel.clamps) text += concat(", clamped to ", channel.low, "..", channel.high);
    return text;
}

std::string describe_stage(const Stage& stage) {
    std::string text;
    for (int index = 0; index < static_cast<int>(stage.inputs.size()); ++index) {
        const Input& input = stage.inputs[index];
        if (!input.resamples()) continue;
        text += concat("  resample ", input_name(stage, index), " = ",
                       component_name(*stage.source.format, input.component), describe_filter("down", input.down),
                       describe_filter("across", input.across), "\n");
    }
    const Format& to = *stage.destination.format;
    for (int component = 0; component < kComponents; ++component) {
        if (!to.components[component].present()) continue;
        text += concat("  write ", component_name(to, component), " = ",
                       describe_channel(stage, stage.channels[component]), "\n");
    }
    return text;
}

}  // namespace

std::string describe(const Plan& plan) {
    std::string text;
    if (!plan.is_fill()) text += concat("source:      ", describe_side(plan.source), "\n");
    text += concat("destination: ", describe_side(plan.destination), "\n");
    text += plan.is_fill() ? "steps (a fill):\n" : plan.is_repack() ? "steps (a repack, lossless):\n" : "steps:\n";
    if (plan.flips) text += "  read the rows in reverse\n";
    for (const Stage& stage : plan.stages) {
        if (&stage != &plan.stages.front()) text += concat("then, from ", describe_side(stage.source), ":\n");
        text += describe_stage(stage);
    }
    return text;
}

}  // namespace pixmill
