#include "backends/reference/pixel_steps.hpp"

#include <cstring>

#include "common/half.hpp"
#include "common/reciprocal.hpp"

namespace pixmill::reference {
namespace {

struct LutCell {
    int index;
    float fraction;
};

LutCell cell_of(const LutAxes& axes, int axis, float value) {
    const float place = std::clamp(value * axes.scale[axis] + axes.bias[axis], 0.0F, static_cast<float>(axes.size - 1));
    const int index = std::min(static_cast<int>(place), axes.size - 2);
    return {index, place - static_cast<float>(index)};
}

struct StepPixel {
    Rgb colours{};
    float alpha = 1;

    void operator()(const UnpremultiplyStep& /*step*/) {
        const float factor = alpha < kLeastOpacity ? 0 : reciprocal(alpha);
        for (float& colour : colours) colour = std::clamp(colour * factor, -kLargestHalf, kLargestHalf);
    }

    void operator()(const PremultiplyStep& /*step*/) {
        for (float& colour : colours) colour *= alpha;
    }

    void operator()(const BackgroundStep& step) {
        for (int index = 0; index < 3; ++index) colours[index] += (1 - alpha) * step.colour[index];
    }

    void operator()(const CurveStep& step) {
        for (float& colour : colours) colour = step.curve(colour);
    }

    void operator()(const GainStep& step) {
        if (step.clamps) {
            for (float& colour : colours) colour = std::clamp(colour, 0.0F, 1.0F);
        }
        float measure = std::ranges::max(colours);
        if (const auto& weights = step.weights)
            measure = colours[0] * (*weights)[0] + colours[1] * (*weights)[1] + colours[2] * (*weights)[2];
        const float gain = step.curve(measure);
        for (float& colour : colours) colour *= gain;
    }

    void operator()(const MixStep& step) {
        const Rgb old = colours;
        for (int index = 0; index < 3; ++index) {
            const auto [next, last] = step.factors[index];
            const float own = old[index];
            colours[index] =
                (own + (old[(index + 1) % 3] - own) * next + (own - old[(index + 2) % 3]) * last) * step.scales[index];
        }
    }

    void operator()(const Lut1dStep& step) {
        const LutAxes& axes = step.lut->axes_1d;
        for (int index = 0; index < 3; ++index) {
            const LutCell cell = cell_of(axes, index, colours[index]);
            const float* const ends = &step.lut->values_1d[index * axes.size + cell.index];
            colours[index] = ends[0] + (ends[1] - ends[0]) * cell.fraction;
        }
    }

    void operator()(const Lut3dStep& step) {
        const LutAxes& axes = step.lut->axes_3d;
        int point = 0;
        std::array<std::pair<float, int>, 3> moves{};  // Each axis's fraction, and its step through the points.
        for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= axes.size) {
            const LutCell cell = cell_of(axes, axis, colours[axis]);
            point += cell.index * stride;
            moves[axis] = {cell.fraction, stride};
        }
        std::ranges::sort(moves, std::greater{});
        for (int index = 0; index < 3; ++index)
            colours[index] = step.lut->points_3d[point][index] * (1 - moves[0].first);
        for (int move = 0; move < 3; ++move) {
            point += moves[move].second;
            const float weight = moves[move].first - (move == 2 ? 0 : moves[move + 1].first);
            for (int index = 0; index < 3; ++index) colours[index] += step.lut->points_3d[point][index] * weight;
        }
    }
};

}  // namespace

void run_steps(std::span<const PixelStep> steps, const Format& format, const FrameView& frame, Region pixels) {
    for (int y = pixels.top; y < pixels.bottom && !steps.empty(); ++y) {
        for (int x = pixels.left; x < pixels.right; ++x) {
            const auto sample = [&](int index) {
                return frame[format.components[index].plane].row(y) + x * sizeof(float);
            };
            StepPixel pixel;
            for (int index = 0; index < 3; ++index) std::memcpy(&pixel.colours[index], sample(index), sizeof(float));
            if (format.components[kAlpha].present()) std::memcpy(&pixel.alpha, sample(kAlpha), sizeof(float));
            pixel.alpha = std::clamp(pixel.alpha, 0.0F, 1.0F);
            for (const PixelStep& step : steps) std::visit(pixel, step);
            for (int index = 0; index < 3; ++index) std::memcpy(sample(index), &pixel.colours[index], sizeof(float));
        }
    }
}

}  // namespace pixmill::reference
