#include "kernel/light/steps.hpp"

#include "common/half.hpp"
#include "kernel/lower/numbers.hpp"

namespace pixmill::kernel {
namespace {

Value saturated(Value value) { return apply(Op::saturate, {value}); }
Value float_subtract(Value a, Value b) { return apply(Op::float_subtract, {a, b}); }

}  // namespace

void StepWriter::run(StepPixel& pixel) {
    if (pixel.alpha.present()) pixel.alpha = saturated(pixel.alpha);
    for (size_t index = 0; index < thread_.plan.pixel_steps.size(); ++index) {
        offset_ = tables_.offsets[index];
        std::visit([&](const auto& step) { this->write(step, pixel); }, thread_.plan.pixel_steps[index]);
    }
}

Place StepWriter::entry(Value index, int entry_bytes, int first) const {
    const Value zeroth = offset(thread_.tables(), thread_.constant(offset_ - first * entry_bytes));
    return {Space::table, apply(Op::element, {zeroth, index, entry_bytes})};
}

Value StepWriter::evaluated(const Curve& curve, Value x) const {
    x = curve.low == 0 && curve.high == 1 ? saturated(x)
                                          : float_clamp(x, thread_.constant(curve.low), thread_.constant(curve.high));
    const Value shifted = curve.offset == 0 ? x : float_add(x, thread_.constant(curve.offset));
    const Value place = apply(Op::shift_right, {shifted, thread_.constant(curve.shift)});
    const auto first = static_cast<int>(curve.place(curve.low));
    const Values piece = thread_.code.load(entry(place, sizeof(LinePiece), first), sizeof(LinePiece));
    return add_product(piece[0], piece[1], x);
}

// The cell and the fraction.
std::pair<Value, Value> StepWriter::located(const LutAxes& axes, int axis, Value value) const {
    value = float_multiply(value, thread_.constant(axes.scale[axis]));
    if (axes.bias[axis] != 0) value = float_add(value, thread_.constant(axes.bias[axis]));
    const Value place = float_clamp(value, 0.0F, thread_.constant(static_cast<float>(axes.size - 1)));
    const Value cell = min(apply(Op::truncate, {place}, kWordBytes), thread_.constant(axes.size - 2));
    return {cell, float_subtract(place, to_float(cell))};
}

void StepWriter::write(const UnpremultiplyStep& /*step*/, StepPixel& pixel) const {
    const Value is_clear = apply(Op::magnitude_below, {pixel.alpha, kLeastOpacity});
    const Value factor = select(is_clear, 0.0F, reciprocal(apply(Op::float_max, {pixel.alpha, kLeastOpacity})));
    for (Value& colour : pixel.colours)
        colour = float_clamp(float_multiply(colour, factor), -kLargestHalf, kLargestHalf);
}

void StepWriter::write(const PremultiplyStep& /*step*/, StepPixel& pixel) const {
    for (Value& colour : pixel.colours) colour = float_multiply(colour, pixel.alpha);
}

void StepWriter::write(const BackgroundStep& step, StepPixel& pixel) const {
    for (int index = 0; index < 3; ++index) {
        pixel.colours[index] =
            add_product(pixel.colours[index], float_subtract(1.0F, pixel.alpha), thread_.constant(step.colour[index]));
    }
}

void StepWriter::write(const CurveStep& step, StepPixel& pixel) const {
    for (Value& colour : pixel.colours) colour = evaluated(step.curve, colour);
}

void StepWriter::write(const GainStep& step, StepPixel& pixel) const {
    Value measure;
    for (int index = 0; index < 3; ++index) {
        if (step.clamps) pixel.colours[index] = saturated(pixel.colours[index]);
        const Value colour = pixel.colours[index];
        if (step.weights) {
            measure = add_product(measure, colour, (*step.weights)[index]);
        } else {
            measure = index == 0 ? colour : apply(Op::float_max, {measure, colour});
        }
    }
    const Value gain = evaluated(step.curve, measure);
    for (Value& colour : pixel.colours) colour = float_multiply(colour, gain);
}

void StepWriter::write(const MixStep& step, StepPixel& pixel) const {
    const std::array old = pixel.colours;
    const auto rise = [&](int from) { return float_subtract(old[(from + 1) % 3], old[from % 3]); };
    for (int index = 0; index < 3; ++index) {
        Value& colour = pixel.colours[index];
        if (step.mixes()) {
            colour = add_product(colour, rise(index), thread_.constant(step.factors[index][0]));
            colour = add_product(colour, rise(index + 2), thread_.constant(step.factors[index][1]));
        }
        if (step.is_scaled()) colour = float_multiply(colour, thread_.constant(step.scales[index]));
    }
}

void StepWriter::write(const Lut1dStep& step, StepPixel& pixel) const {
    const LutAxes& axes = step.lut->axes_1d;
    for (int index = 0; index < 3; ++index) {
        const auto [cell, fraction] = located(axes, index, pixel.colours[index]);
        const Values ends =
            thread_.code.load_all(entry(cell, kWordBytes, -index * axes.size), 2 * kWordBytes, kWordBytes);
        pixel.colours[index] = add_product(ends[0], float_subtract(ends[1], ends[0]), fraction);
    }
}

// Fractions are not negative, so they have the order of their bits.
void StepWriter::write(const Lut3dStep& step, StepPixel& pixel) const {
    const LutAxes& axes = step.lut->axes_3d;
    constexpr int kPoint = sizeof(LutPoint);
    const std::array<Value, 3> strides{1, thread_.constant(axes.size), thread_.constant(axes.size * axes.size)};
    std::array<Value, 3> parts;
    Value first = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [cell, fraction] = located(axes, axis, pixel.colours[axis]);
        first = multiply_add(cell, strides[axis], first);
        parts[axis] = fraction;
    }
    const Value high = max(max(parts[0], parts[1]), parts[2]);
    const Value low = min(min(parts[0], parts[1]), parts[2]);
    const Value middle = parts[0] + parts[1] + parts[2] - high - low;
    const Value last = first + thread_.constant(1 + axes.size + axes.size * axes.size);
    const std::array corners{
        first, first + select(less(parts[0], high), select(less(parts[1], high), strides[2], strides[1]), strides[0]),
        last - select(less(low, parts[0]), select(less(low, parts[1]), strides[2], strides[1]), strides[0]), last};
    const std::array weights{float_subtract(1.0F, high), float_subtract(high, middle), float_subtract(middle, low),
                             low};
    pixel.colours = {};
    for (size_t corner = 0; corner < corners.size(); ++corner) {
        const Values point = thread_.code.load(entry(corners[corner], kPoint, 0), kPoint);
        for (int index = 0; index < 3; ++index)
            pixel.colours[index] = add_product(pixel.colours[index], point[index], weights[corner]);
    }
}

}  // namespace pixmill::kernel
