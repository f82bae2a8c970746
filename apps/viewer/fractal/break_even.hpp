// The iteration counts at which the shader and CUDA take the same time.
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

    [[nodiscard]] constexpr double cuda_saving_ms() const { return shader_ms - cuda_ms; }
};

struct BreakEven {
    double iterations = 0;
    bool cuda_quicker_above = false;
};

// Interpolates linearly between measurements, since time is linear in the iterations.
inline std::vector<BreakEven> find_break_evens(std::span<const RouteTimes> sweep) {
    std::vector<BreakEven> all;
    for (size_t index = 1; index < sweep.size(); ++index) {
        const RouteTimes& low = sweep[index - 1];
        const RouteTimes& high = sweep[index];
        if ((low.cuda_saving_ms() > 0) == (high.cuda_saving_ms() > 0)) continue;
        const double share = low.cuda_saving_ms() / (low.cuda_saving_ms() - high.cuda_saving_ms());
        all.push_back({std::lerp(low.iterations, high.iterations, share), high.cuda_saving_ms() > 0});
    }
    return all;
}

}  // namespace pixmill::view
