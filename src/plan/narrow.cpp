#include "plan/narrow.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace pixmill {
namespace {

constexpr int kLaneBits = 16;
constexpr double kLaneValues = 1 << kLaneBits;

// Luma in 5 bits has no room for more.
constexpr int kMostFractionBits = 9;
// With fewer, the truncation of three products alone breaks even the bound for resizing.
constexpr int kFewestFractionBits = 4;

int lift_of(const Stage& stage, const Input& input) {
    return kLaneBits - stage.source.format->components[input.component].depth - input.weight_bits();
}

// One channel, in units of 2^-shift codes. Its sum is the bias for greys plus the products less their values at grey.
struct Row {
    std::vector<int32_t> factors;
    int32_t chroma_at_grey = 0;
    Bounds chroma;  // The span of the chroma products less their values at grey.
    Bounds biases;  // The biases for greys that keep the channel within the error bound.
};

// Bit n of `away` rounds the factor of term n to the farther of its two neighbours.
std::optional<Row> make_row(const ExactChannel& exact, const Stage& stage, double allowed_error, int shift,
                            unsigned away) {
    Row row;
    Bounds error;
    for (const ExactTerm& term : exact.terms) {
        const Input& input = stage.inputs[term.input];
        const int lift = lift_of(stage, input);
        const double wanted = std::ldexp(std::abs(term.factor), kLaneBits + shift - lift);
        double factor = std::round(wanted);
        if ((away >> row.factors.size() & 1) != 0) factor += factor < wanted ? 1 : -1;
        const double sign = std::copysign(1.0, term.factor);
        const double zero = std::ldexp(input.offset, lift);
        const double top = std::ldexp(stage.source.format->largest_code(input.component), input.weight_bits() + lift);
        const bool is_luma = row.factors.empty();
        if (factor > (is_luma ? INT16_MAX : UINT16_MAX)) return std::nullopt;
        const double at_grey = is_luma ? 0 : std::floor(zero * factor / kLaneValues);

        // The factor's error grows in a line from 0 to `top`, and truncation takes away up to 1.
        const double at_bottom = wanted * zero / kLaneValues - at_grey;
        const double at_top = at_bottom + (factor - wanted) * top / kLaneValues;
        const auto add = [&](Bounds& sum, double low, double high) {
            sum = {sum.low + std::min(sign * low, sign * high), sum.high + std::max(sign * low, sign * high)};
        };
        add(error, std::min(at_bottom, at_top) - 1, std::max(at_bottom, at_top));
        if (!is_luma) add(row.chroma, -at_grey, factor - at_grey);
        row.factors.push_back(static_cast<int32_t>(sign * factor));
        row.chroma_at_grey += static_cast<int32_t>(sign * at_grey);
    }
    // A sum is a whole number, so one that is up to 1 too low still truncates to a code within the bound.
    const double allowed = std::ldexp(allowed_error, shift);
    const double rounding = std::ldexp(exact.bias + 0.5, shift);
    row.biases = {rounding - allowed - 1 - error.low, rounding + allowed - error.high};
    return row;
}

using Colours = std::array<Channel, kAlpha>;

std::optional<Colours> make_channels(const ExactChannels& exact, const Stage& stage, double allowed_error, int shift,
                                     unsigned away) {
    std::array<Row, kAlpha> rows;
    for (int colour = 0; colour < kAlpha; ++colour) {
        // Only green, with its three products, is short of precision. The others follow it in luma.
        const auto row = make_row(exact[colour], stage, allowed_error, shift, colour == 1 ? away : away & 1);
        if (!row) return std::nullopt;
        rows[colour] = *row;
    }
    Colours channels;
    for (int colour = 0; colour < kAlpha; ++colour) {
        const Row& row = rows[colour];
        // Channels of one depth share their bias, so that greys stay exactly grey.
        Bounds biases = row.biases;
        for (const Row& other : rows) {
            if (other.factors[0] != row.factors[0]) continue;
            biases = {std::max(biases.low, other.biases.low), std::min(biases.high, other.biases.high)};
        }
        const double bias = std::round((biases.low + biases.high) / 2);
        Channel& channel = channels[colour] = stage.channels[colour];
        if (bias < biases.low || bias > biases.high || bias + row.chroma.low < INT16_MIN ||
            bias + row.chroma.high > INT16_MAX || std::ldexp(channel.high, shift) > INT16_MAX) {
            return std::nullopt;
        }
        channel.arithmetic = Arithmetic::narrow;
        channel.shift = shift;
        channel.fixed_bias = static_cast<int32_t>(bias) - row.chroma_at_grey;
        channel.clamps = true;
        for (size_t at = 0; at < row.factors.size(); ++at) channel.terms[at].fixed = row.factors[at];
    }
    return channels;
}

}  // namespace

bool is_yuv_to_rgb(const Stage& stage) {
    const auto reads = [&](int colour, const std::vector<int>& components) {
        const auto component = [&](const Term& term) { return stage.inputs[term.input].component; };
        return std::ranges::equal(stage.channels[colour].terms, components, {}, component);
    };
    return !stage.is_fill() && stage.source.format->model == Model::yuv &&
           stage.destination.format->model == Model::rgb && reads(0, {0, 2}) && reads(1, {0, 1, 2}) && reads(2, {0, 1});
}

bool try_narrow(const ExactChannels& exact, double allowed_error, Stage& stage) {
    if (stage.source.format->sample != Sample::integer || stage.destination.format->components[1].depth > 8) {
        return false;
    }
    const std::vector<Term> all_inputs = stage.channels[1].terms;
    const auto fits = [&](const Term& term) { return lift_of(stage, stage.inputs[term.input]) >= 0; };
    if (!std::ranges::all_of(all_inputs, fits)) return false;
    for (int shift = kMostFractionBits; shift >= kFewestFractionBits; --shift) {
        for (unsigned away = 0; away < 1U << all_inputs.size(); ++away) {
            const auto channels = make_channels(exact, stage, allowed_error, shift, away);
            if (!channels) continue;
            std::ranges::copy(*channels, stage.channels.begin());
            for (const Term& term : all_inputs) {
                Input& input = stage.inputs[term.input];
                input.lift = lift_of(stage, input);
                input.offset = 0;
            }
            return true;
        }
    }
    return false;
}

}  // namespace pixmill
