#include "kernel/lower/numbers.hpp"

#include <bit>

#include "common/half.hpp"
#include "common/reciprocal.hpp"

namespace pixmill::kernel {

Value reciprocal(Value x) {
    Value y = kReciprocalSeed - x;
    for (int step = 0; step < kReciprocalSteps; ++step)
        y = add_product(y, y, float_add(float_multiply(negated(x), y), 1.0F));
    return y;
}

Value quotient(Value dividend, int divisor) {
    if (std::has_single_bit(1U * divisor)) return dividend >> std::countr_zero(1U * divisor);
    return quotient_by_reciprocal(dividend, 1.0F / static_cast<float>(divisor));
}

// The half keeps the product further from a whole number than its errors reach.
Value quotient_by_reciprocal(Value dividend, Value per_divisor) {
    return apply(Op::truncate, {float_multiply(float_add(to_float(dividend), 0.5F), per_divisor)}, kWordBytes);
}

Value number_of(const Format& format, int component, const Bits& sample) {
    Value value = gather(sample);
    if (format.sample == Sample::premiere_16u) return min(value, format.largest_code(component));
    if (!format.is_float()) return value;
    if (format.sample == Sample::half) value = apply(Op::from_half, {value});
    return float_clamp(select(apply(Op::is_number, {value}), value, 0.0F), -kLargestHalf, kLargestHalf);
}

}  // namespace pixmill::kernel
