// Half floats from their definition, so that tests do not lean on the library's own conversions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace pixmill::test {

constexpr double kLargestHalf = 65504;

inline double half_value(uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10U & 31U);
    const double fraction = bits & 1023U;
    double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) {
        magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

// Ties go to the even one, and anything too large to +-65504.
inline uint32_t nearest_half(double value) {
    const double magnitude = std::min(std::abs(value), kLargestHalf);
    const int exponent = std::ilogb(std::max(magnitude, 0x1p-14));
    const auto steps = static_cast<uint32_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return (std::signbit(value) ? 0x8000U : 0U) + (static_cast<uint32_t>(exponent + 14) << 10U) + steps;
}

}  // namespace pixmill::test
