// What is done to each pixel's R, G and B between two stages. All of it is in float32, with each operation rounded
// apart and in the order written; the sign of a zero is free. The reference back end defines every step.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "plan/curve.hpp"
#include "plan/lut.hpp"

namespace pixmill {

using Rgb = std::array<float, 3>;

// Below this alpha, a premultiplied pixel has no colour.
constexpr float kLeastOpacity = 0x1p-16F;

// In the next three, alpha is limited to 0..1. Its own sample stays as it is.

// c * reciprocal(alpha), limited to +-65504.
struct UnpremultiplyStep {};

// c * alpha
struct PremultiplyStep {};

// c + (1 - alpha) * colour
struct BackgroundStep {
    Rgb colour;
};

// curve(c)
struct CurveStep {
    Curve curve;
    std::string purpose;
};

// c * curve(m), where m is the weighted sum of R, G and B or, without weights, the largest.
struct GainStep {
    Curve curve;
    std::optional<Rgb> weights;
    std::string purpose;
    bool clamps = false;  // First limits each colour to 0..1.
};

// With a and b the two colours after c, in a ring: (c + (a - c) * factors[0] + (c - b) * factors[1]) * scale.
// In this form greys stay exactly grey.
struct MixStep {
    std::array<std::array<float, 2>, 3> factors{};
    Rgb scales{1, 1, 1};

    [[nodiscard]] bool mixes() const { return factors != decltype(factors){}; }
    [[nodiscard]] bool is_scaled() const { return scales != Rgb{1, 1, 1}; }
};

// With the values a and b at the ends of c's cell, and the fraction f: a + (b - a) * f.
struct Lut1dStep {
    std::shared_ptr<const Lut> lut;
};

// With the fractions f >= g >= h, and the corners p, q, r, s that steps along their axes reach in turn:
// p * (1 - f) + q * (f - g) + r * (g - h) + s * h. Which of two equal fractions comes first cannot show.
struct Lut3dStep {
    std::shared_ptr<const Lut> lut;
};

using PixelStep = std::variant<UnpremultiplyStep, PremultiplyStep, BackgroundStep, CurveStep, GainStep, MixStep,
                               Lut1dStep, Lut3dStep>;

}  // namespace pixmill
