#include <algorithm>
#include <bit>
#include <cmath>

#include "common/half.hpp"
#include "common/text.hpp"
#include "kernel/ir/kernel.hpp"

namespace pixmill::kernel {
namespace {

uint32_t permuted(uint64_t bytes, uint32_t selector) {
    uint32_t result = 0;
    for (int byte = 0; byte < 4; ++byte) {
        result |= static_cast<uint32_t>(bytes >> 8 * (selector >> 4 * byte & 7U) & 255U) << 8 * byte;
    }
    return result;
}

uint32_t truncated(float value, int bytes) {
    const double largest = std::ldexp(1, 8 * bytes) - 1;
    return value > 0 ? static_cast<uint32_t>(std::min<double>(value, largest)) : 0;
}

uint32_t dot(uint32_t halves, uint32_t bytes) {
    return static_cast<int16_t>(halves) * (bytes & 255U) + static_cast<int16_t>(halves >> 16) * (bytes >> 8 & 255U);
}

}  // namespace

uint32_t evaluate(const Instruction& instruction, uint32_t a, uint32_t b, uint32_t c) {
    const auto signed_a = static_cast<int32_t>(a);
    const auto signed_b = static_cast<int32_t>(b);
    const auto x = std::bit_cast<float>(a);
    const auto y = std::bit_cast<float>(b);
    const uint64_t pair = uint64_t{b} << 32 | a;
    switch (instruction.op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::multiply_add: return a * b + c;
    case Op::multiply_divide: return static_cast<uint32_t>(std::min<uint64_t>(uint64_t{a} * b / c, INT32_MAX));
    case Op::dot_low: return c + dot(a, b);
    case Op::dot_high: return c + dot(a, b >> 16);
    case Op::min: return signed_a < signed_b ? a : b;
    case Op::max: return signed_a > signed_b ? a : b;
    case Op::bit_and:
    case Op::both: return a & b;
    case Op::bit_or: return a | b;
    case Op::shift_left: return a << b;
    case Op::shift_right: return a >> b;
    case Op::shift_signed: return signed_a >> b;
    case Op::permute: return permuted(pair, c);
    case Op::funnel: return static_cast<uint32_t>(pair >> (c & 31U));
    case Op::select: return a != 0 ? b : c;
    case Op::less: return signed_a < signed_b ? 1 : 0;
    case Op::below: return a < b ? 1 : 0;
    case Op::float_add: return std::bit_cast<uint32_t>(x + y);
    case Op::float_subtract: return std::bit_cast<uint32_t>(x - y);
    case Op::float_multiply: return std::bit_cast<uint32_t>(x * y);
    case Op::float_min: return x < y ? a : b;
    case Op::float_max: return x > y ? a : b;
    case Op::saturate: return x > 0 ? std::bit_cast<uint32_t>(std::min(x, 1.0F)) : 0;
    case Op::is_number: return std::isnan(x) ? 0 : 1;
    case Op::magnitude_below: return std::abs(x) < y ? 1 : 0;
    case Op::from_half: return std::bit_cast<uint32_t>(half_to_float(a & 0xFFFFU));
    case Op::to_half: return float_to_half(x);
    case Op::to_float: return std::bit_cast<uint32_t>(static_cast<float>(signed_a));
    case Op::round: return static_cast<int32_t>(std::nearbyint(x));
    case Op::truncate: return truncated(x, instruction.bytes);
    default: fail(Status::internal, "instruction ", static_cast<int>(instruction.op), " is not arithmetic");
    }
}

}  // namespace pixmill::kernel
