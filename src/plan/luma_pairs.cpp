#include "plan/luma_pairs.hpp"

#include <algorithm>
#include <cmath>

namespace pixmill {
namespace {

constexpr int kLargestWeight = 128 - kPairScale;

// Calls visit(weights, kPairScale * g) for the weights that come closest to `green`, one pair for each with_blue.
template <class Visit>
void visit_weights(int32_t red, int32_t blue, int32_t green, const Visit& visit) {
    if (red <= 0) return;
    for (int with_blue = -kLargestWeight; with_blue <= kLargestWeight; ++with_blue) {
        const int32_t rest = kPairScale * green - blue * with_blue;
        const int with_red = (rest + (rest < 0 ? -red : red) / 2) / red;
        if (std::abs(with_red) <= kLargestWeight)
            visit(GreenWeights{with_blue, with_red}, blue * with_blue + red * with_red);
    }
}

}  // namespace

std::optional<GreenWeights> find_green_weights(const RgbFactors& factors) {
    std::optional<GreenWeights> found;
    visit_weights(factors[0], factors[2], factors[1], [&](GreenWeights weights, int32_t scaled_green) {
        if (scaled_green == kPairScale * factors[1]) found = weights;
    });
    return found;
}

std::vector<RgbFactors> paired_factors_near(const std::array<double, 3>& wanted) {
    constexpr int kReach = 3;
    const auto nearest = [&](int colour) { return static_cast<int32_t>(std::lround(wanted[colour])); };
    std::vector<RgbFactors> found;
    for (int32_t red = nearest(0) - kReach; red <= nearest(0) + kReach; ++red) {
        for (int32_t blue = nearest(2) - kReach; blue <= nearest(2) + kReach; ++blue) {
            visit_weights(red, blue, nearest(1), [&](GreenWeights /*weights*/, int32_t scaled_green) {
                const int32_t green = scaled_green / kPairScale;
                if (scaled_green % kPairScale == 0 && std::abs(green - nearest(1)) <= kReach) {
                    found.push_back({red, green, blue});
                }
            });
        }
    }
    // The error on greys counts twice, as most of a picture is close to them.
    std::ranges::stable_sort(found, {}, [&](const RgbFactors& factors) {
        double on_greys = 0;
        double on_colours = 0;
        for (size_t colour = 0; colour < factors.size(); ++colour) {
            on_greys += factors[colour] - wanted[colour];
            on_colours += std::abs(factors[colour] - wanted[colour]);
        }
        return std::abs(on_greys) + on_colours;
    });
    return found;
}

}  // namespace pixmill
