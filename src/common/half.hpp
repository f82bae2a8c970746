// IEEE half floats in integer arithmetic, so that no floating-point mode affects them.
#pragma once

#include <bit>
#include <cstdint>

namespace pixmill {

constexpr float kLargestHalf = 65504.0F;

constexpr float half_to_float(uint32_t half) {
    const uint32_t sign = (half & 0x8000U) << 16;
    const uint32_t exponent = half >> 10 & 31U;
    const uint32_t fraction = half & 1023U;
    if (exponent == 0) {
        return std::bit_cast<float>(sign | std::bit_cast<uint32_t>(static_cast<float>(fraction) * 0x1p-24F));
    }
    return std::bit_cast<float>(sign | (exponent == 31 ? 255U : exponent + 112U) << 23 | fraction << 13);
}

// Rounds to nearest even. The value is within +-65504.
constexpr uint32_t float_to_half(float value) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t sign = bits >> 16 & 0x8000U;
    const uint32_t exponent = bits >> 23 & 255U;
    if (exponent < 102) return sign;
    const bool normal = exponent > 112;
    const uint32_t wide = (bits & 0x7FFFFFU) | (normal ? exponent - 112 : 1U) << 23;
    const uint32_t dropped = normal ? 13 : 126 - exponent;
    return sign | (wide + (1U << (dropped - 1)) - 1 + (wide >> dropped & 1U)) >> dropped;
}

}  // namespace pixmill
