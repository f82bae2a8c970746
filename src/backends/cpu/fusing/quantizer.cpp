#include "backends/cpu/fusing/quantizer.hpp"

#include <algorithm>
#include <cmath>

namespace pixmill::cpu {
namespace {

// A channel's code as a function of its input's weighted sum. It never falls.
class Codes {
public:
    Codes(const Stage& stage, int index)
        : channel_(stage.channels[index]),
          input_(stage.inputs[channel_.terms[0].input]),
          largest_sum_(stage.source.format->largest_code(input_.component) << input_.weight_bits()) {}

    static bool exist(const Stage& stage, int index) {
        const Channel& channel = stage.channels[index];
        return channel.terms.size() == 1 && !channel.dithers && stage.source.format->sample == Sample::integer &&
               stage.destination.format->sample == Sample::integer;
    }

    [[nodiscard]] int operator()(int sum) const {
        const int input = (sum - input_.offset) * (1 << input_.lift);
        const Term& term = channel_.terms[0];
        int code = sum << channel_.shift;
        if (channel_.arithmetic == Arithmetic::fixed)
            code = (channel_.fixed_bias + term.fixed * input) >> channel_.shift;
        if (is_real()) code = static_cast<int>(channel_.real_bias + term.real * static_cast<float>(input));
        return std::clamp(code, static_cast<int>(channel_.low), static_cast<int>(channel_.high));
    }

    // Before truncation, the code is gain * sum + intercept.
    [[nodiscard]] double gain() const {
        const Term& term = channel_.terms[0];
        return is_real() ? std::ldexp(term.real, input_.lift) : std::ldexp(term.fixed, input_.lift - channel_.shift);
    }
    [[nodiscard]] double intercept() const {
        return (is_real() ? channel_.real_bias : std::ldexp(channel_.fixed_bias, -channel_.shift)) -
               gain() * input_.offset;
    }

    // With another function that never falls. Where both are level over a range, its ends are enough.
    template <class Other>
    [[nodiscard]] bool agree(const Other& other) const {
        for (int sum = 0, stride = 1; sum <= largest_sum_; ++sum) {
            const int code = other(sum);
            if ((*this)(sum) != code) return false;
            int last = sum;
            for (stride *= 2; stride > 0; stride /= 2) {
                if (last + stride <= largest_sum_ && other(last + stride) == code) last += stride;
            }
            if (last != sum && (*this)(last) != code) return false;
            stride = last - sum + 1;
            sum = last;
        }
        return true;
    }

private:
    [[nodiscard]] bool is_real() const { return channel_.arithmetic == Arithmetic::real; }

    const Channel& channel_;
    const Input& input_;
    int largest_sum_;
};

}  // namespace

std::optional<Quantizer> find_quantizer(const Stage& stage, int channel) {
    if (!Codes::exist(stage, channel)) return std::nullopt;
    const Channel& made = stage.channels[channel];
    const Input& input = stage.inputs[made.terms[0].input];
    const int from_depth = stage.source.format->components[input.component].depth;
    const int depth = stage.destination.format->components[channel].depth;
    const int lift = 16 - from_depth - input.weight_bits();
    if (lift < 0) return std::nullopt;
    if (made.arithmetic == Arithmetic::move) {
        if (made.clamps || from_depth + made.shift != depth) return std::nullopt;
        return Quantizer{.depth = depth};
    }

    const Codes codes(stage, channel);
    const auto factor = std::lround(std::ldexp(codes.gain(), 32 - depth - lift));
    const double intercept = std::ldexp(codes.intercept(), 16 - depth);
    // Limited range to full has a negative intercept, which is taken from the sample before it grows.
    const auto black = factor > Quantizer::kOne + 1 && intercept < 0
                           ? static_cast<int64_t>(std::ceil(-intercept * Quantizer::kOne / static_cast<double>(factor)))
                           : 0;
    const auto bias = static_cast<int64_t>(std::floor(intercept)) + (black * factor >> 16);
    for (const int64_t tried_factor : {factor, factor + 1, factor - 1}) {
        for (const int64_t tried_bias : {bias, bias + 1, bias - 1, bias + 2}) {
            if (tried_factor < 1 || tried_factor >= int64_t{2} * Quantizer::kOne || tried_bias < 0 ||
                tried_bias > UINT16_MAX || black > UINT16_MAX)
                continue;
            const auto quantize = [&](int64_t sum) {
                const int64_t scaled = (std::max<int64_t>((sum << lift) - black, 0) * tried_factor >> 16) + tried_bias;
                return static_cast<int>(std::min<int64_t>(scaled, UINT16_MAX) >> (16 - depth));
            };
            if (codes.agree(quantize))
                return Quantizer{static_cast<int>(tried_factor), static_cast<uint16_t>(tried_bias), depth,
                                 static_cast<uint16_t>(black)};
        }
    }
    return std::nullopt;
}

std::optional<int16_t> find_rounding_factor(const Stage& stage, int channel, int lift) {
    if (!Codes::exist(stage, channel)) return std::nullopt;
    const Codes codes(stage, channel);
    const auto nearest = std::lround(std::ldexp(codes.gain() / lift, 15));
    for (const int64_t factor : {nearest, nearest + 1, nearest - 1}) {
        const auto round = [&](int64_t sum) { return static_cast<int>((sum * lift * factor + (1 << 14)) >> 15); };
        if (factor > 0 && factor <= INT16_MAX && codes.agree(round)) return static_cast<int16_t>(factor);
    }
    return std::nullopt;
}

std::optional<Expansion> find_expansion(const Stage& stage, int channel) {
    if (!Codes::exist(stage, channel) || stage.destination.format->components[channel].depth != 16) return std::nullopt;
    const int depth =
        stage.source.format->components[stage.inputs[stage.channels[channel].terms[0].input].component].depth;
    const int lift = 16 - depth;
    const Codes codes(stage, channel);
    // The last term makes up for the product's truncation.
    const auto factor = std::lround(std::ldexp(double{UINT16_MAX} / ((1 << depth) - 1) - (1 << lift), 2 * depth)) + 2;
    const int bias = 1 << (depth - 1);
    if (factor < 0 || factor + bias > UINT16_MAX) return std::nullopt;
    const auto expand = [&](int64_t sample) {
        return static_cast<int>((sample << lift) + ((((sample << lift) * factor >> 16) + bias) >> depth));
    };
    if (lift == 0 || !codes.agree(expand)) return std::nullopt;
    return Expansion{static_cast<uint16_t>(factor), static_cast<uint16_t>(bias), depth};
}

bool doubles_byte(const Stage& stage, int channel) {
    if (!Codes::exist(stage, channel) || stage.destination.format->components[channel].depth != 16) return false;
    const Input& input = stage.inputs[stage.channels[channel].terms[0].input];
    return !input.resamples() && stage.source.format->components[input.component].depth == 8 &&
           Codes(stage, channel).agree([](int byte) { return byte << 8 | byte; });
}

}  // namespace pixmill::cpu
