// Where one route overtakes the other.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace pixmill::view {

struct RouteTimes {
    int iterations = 0;
    double shader_ms = 0;
    double cuda_ms = 0;  // With the hand-over.

    [[nodiscard]] constexpr double cuda_lead() const { return shader_ms - cuda_ms; }
};

struct Crossing {
    double iterations = 0;
    bool to_cuda = false;
};

// Time grows in a straight line with the iterations, so that is how the gap between two measurements is bridged.
inline std::vector<Crossing> find_crossings(std::span<const RouteTimes> sweep) {
    std::vector<Crossing> all;
    for (size_t index = 1; index < sweep.size(); ++index) {
        const RouteTimes& low = sweep[index - 1];
        const RouteTimes& high = sweep[index];
        if ((low.cuda_lead() > 0) == (high.cuda_lead() > 0)) continue;
        const double share = low.cuda_lead() / (low.cuda_lead() - high.cuda_lead());
        all.push_back({std::lerp(low.iterations, high.iterations, share), high.cuda_lead() > 0});
    }
    return all;
}

}  // namespace pixmill::view
