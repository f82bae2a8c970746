// Powers and logarithms of pixmill's own, since the results of maths libraries differ between machines.
// Each is within about 1e-14 of the true value.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace pixmill::real {

// Of a positive normal number.
inline double log(double x) {
    constexpr uint64_t kRootHalf = std::bit_cast<uint64_t>(std::numbers::sqrt2 / 2);
    const int64_t octave = static_cast<int64_t>(std::bit_cast<uint64_t>(x) - kRootHalf) >> 52;
    const auto rest = std::bit_cast<double>(std::bit_cast<uint64_t>(x) - (static_cast<uint64_t>(octave) << 52));
    const double s = (rest - 1) / (rest + 1);
    const double t = s * s;
    const double u = t * t;
    const double even = 1 + u * (1.0 / 5 + u * (1.0 / 9 + u * (1.0 / 13 + u * (1.0 / 17))));
    const double odd = 1.0 / 3 + u * (1.0 / 7 + u * (1.0 / 11 + u * (1.0 / 15)));
    return static_cast<double>(octave) * std::numbers::ln2 + 2 * s * (even + t * odd);
}

// Of a number below 700.
inline double exp(double x) {
    if (x < -700) return 0;
    const auto octave = static_cast<int64_t>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
    const double s = x - static_cast<double>(octave) * std::numbers::ln2;
    const double t = s * s;
    const double even = 1 + t * (1.0 / 2 + t * (1.0 / 24 + t * (1.0 / 720 + t * (1.0 / 40320 + t * (1.0 / 3628800)))));
    const double odd =
        1 + t * (1.0 / 6 + t * (1.0 / 120 + t * (1.0 / 5040 + t * (1.0 / 362880 + t * (1.0 / 39916800)))));
    return (even + s * odd) * std::bit_cast<double>(static_cast<uint64_t>(octave + 1023) << 52);
}

// 0 for a base of 0 or less.
inline double pow(double base, double exponent) { return base > 1e-300 ? exp(exponent * log(base)) : 0; }

}  // namespace pixmill::real
