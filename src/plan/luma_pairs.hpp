// Luma from 8-bit RGB in two multiplications of pairs, as SIMD instruction sets have them:
//   kPairScale * (r R + g G + b B) = b (kPairScale B + with_blue G) + r (kPairScale R + with_red G).
// Few sets of factors have that form, so the planner looks for one among those that are close enough.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace pixmill {

constexpr int kPairScale = 4;

using RgbFactors = std::array<int32_t, 3>;

// Each fits int8, and neither pair's sum can leave int16.
struct GreenWeights {
    int with_blue = 0;
    int with_red = 0;

    bool operator==(const GreenWeights&) const = default;
};

std::optional<GreenWeights> find_green_weights(const RgbFactors& factors);

// The factors of that form within a few units of `wanted`, closest first.
std::vector<RgbFactors> paired_factors_near(const std::array<double, 3>& wanted);

}  // namespace pixmill
