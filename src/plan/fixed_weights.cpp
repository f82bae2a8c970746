#include "plan/fixed_weights.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pixmill {
namespace {

constexpr int kMostWeightBits = 24;
constexpr int kRestBits = 16;  // Of what rounding leaves over.
constexpr int kTapBits = 20;

// Rounds to nearest, except for those weights that it costs least to round the other way so that the sum is right.
// Returns the sum of the errors' magnitudes, in 2^-kRestBits. `rests` is scratch memory with a place for each weight.
int64_t round_run(std::span<const float> weights, int bits, std::span<int16_t> fixed, std::span<int64_t> rests) {
    constexpr int64_t kOne = 1 << kRestBits;
    const auto scale = static_cast<float>(kOne << bits);
    int missing = 1 << bits;
    int64_t error = 0;
    for (size_t tap = 0; tap < weights.size(); ++tap) {
        const auto wanted = static_cast<int64_t>(weights[tap] * scale);
        fixed[tap] = static_cast<int16_t>((wanted + kOne / 2) >> kRestBits);
        missing -= fixed[tap];
        rests[tap] = wanted - fixed[tap] * kOne;
        error += std::abs(rests[tap]);
    }
    if (missing == 0) return error;

    // With its tap in the low bits, each key differs, so every standard library picks the same ones.
    const int direction = missing > 0 ? 1 : -1;
    const auto key_of = [&](int tap) { return direction * rests[tap] * (1 << kTapBits) + tap; };
    const auto move = [&](int64_t key) {
        const auto tap = static_cast<int>(key & ((1 << kTapBits) - 1));
        fixed[tap] = static_cast<int16_t>(fixed[tap] + direction);
        error += std::abs(rests[tap] - direction * kOne) - std::abs(rests[tap]);
        rests[tap] -= direction * kOne;
    };
    int left = std::abs(missing);
    const auto taps = static_cast<int>(weights.size());
    if (constexpr int kMostScans = 4; left > kMostScans && left < taps) {
        std::vector<int64_t> keys(taps);
        for (int tap = 0; tap < taps; ++tap) keys[tap] = key_of(tap);
        std::nth_element(keys.begin(), keys.begin() + left, keys.end(), std::greater());
        std::for_each_n(keys.begin(), left, move);
        return error;
    }
    for (; left > 0; --left) {
        int64_t best = INT64_MIN;
        for (int tap = 0; tap < taps; ++tap) best = std::max(best, key_of(tap));
        move(best);
    }
    return error;
}

}  // namespace

FixedWeights::FixedWeights(AxisTable& table) : table_(table) {
    for (size_t run = 0; run < table.weights.size(); run += table.taps) {
        double sum = 0;
        float largest = 0;
        for (const float weight : std::span(table.weights).subspan(run, table.taps)) {
            largest = std::max(largest, std::abs(weight));
            sum += std::abs(weight);
        }
        largest_weight_ = std::max(largest_weight_, largest);
        real_gain_ = std::max(real_gain_, sum);
    }
}

void FixedWeights::quantize(double largest_input) {
    const size_t taps = table_.taps;
    // Rounding can add 1 to each weight, and a sixteenth of the sum's range is left for the half that rounds it.
    const auto fits = [&](int bits) {
        return std::ldexp(largest_weight_, bits) < INT16_MAX - 1 &&
               (std::ldexp(real_gain_, bits) + static_cast<double>(taps)) * largest_input < 0x1.Ep30;
    };
    int bits = kMostWeightBits;
    while (bits > 1 && !fits(bits)) --bits;
    if (bits == table_.bits) return;

    table_.bits = bits;
    table_.fixed.resize(table_.weights.size());
    std::vector<int64_t> rests(taps);
    int64_t worst_error = 0;
    int worst_gain = 0;
    unsigned all_bits = 0;
    for (size_t run = 0; run < table_.weights.size(); run += taps) {
        const std::span fixed = std::span(table_.fixed).subspan(run, taps);
        worst_error =
            std::max(worst_error, round_run(std::span(table_.weights).subspan(run, taps), bits, fixed, rests));
        int gain = 0;
        for (const int16_t weight : fixed) {
            gain += std::abs(weight);
            all_bits |= static_cast<unsigned>(weight);
        }
        worst_gain = std::max(worst_gain, gain);
    }
    error_ = std::ldexp(worst_error, -bits - kRestBits);
    gain_ = std::ldexp(worst_gain, -bits);
    exact_bits_ = bits - std::countr_zero(all_bits);
}

}  // namespace pixmill
