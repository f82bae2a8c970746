#include "kernel/emit/spirv_arithmetic.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

#include "common/text.hpp"

namespace pixmill::kernel {
namespace {

constexpr uint32_t kInfinity = 0x7F800000;

constexpr uint32_t float_bits(float value) { return std::bit_cast<uint32_t>(value); }

}  // namespace

SpirvArithmetic::SpirvArithmetic(SpirvModule& module)
    : library(module.new_id()),
      word(module.type(spv::OpTypeInt, {32, 0})),
      wide(module.type(spv::OpTypeInt, {64, 0})),
      boolean(module.type(spv::OpTypeBool)),
      module_(module),
      real_(module.type(spv::OpTypeFloat, {32})) {}

Id SpirvArithmetic::join(Id low, Id high) {
    return module_.compute(spv::OpBitcast, wide,
                           {module_.compute(spv::OpCompositeConstruct, vector(word, 2), {low, high})});
}

Id SpirvArithmetic::rounded_apart(spv::Op op, Id a, Id b) {
    const Id result = module_.compute(op, real_, {as_float(a), as_float(b)});
    SpirvModule::add(module_.decorations, spv::OpDecorate, {result, spv::DecorationNoContraction});
    return as_word(result);
}

Id SpirvArithmetic::on_floats(uint32_t function, Id a, Id b) {
    return as_word(module_.compute(spv::OpExtInst, real_, {library, function, as_float(a), as_float(b)}));
}

Id SpirvArithmetic::from_half(Id half) {
    const Id type = module_.type(spv::OpTypeFloat, {16});
    const Id pair = module_.compute(spv::OpBitcast, vector(type, 2), {half});
    return as_word(
        module_.compute(spv::OpFConvert, real_, {module_.compute(spv::OpCompositeExtract, type, {pair, 0})}));
}

Id SpirvArithmetic::to_half(Id bits) {
    const Id type = module_.type(spv::OpTypeFloat, {16});
    const Id half = module_.compute(spv::OpFConvert, type, {as_float(bits)});
    return as_word(module_.compute(spv::OpCompositeConstruct, vector(type, 2),
                                   {half, module_.constant(spv::OpConstantNull, type)}));
}

Id SpirvArithmetic::emit(const Instruction& instruction, std::array<Id, 3> operands) {
    const auto [a, b, c] = operands;
    switch (instruction.op) {
    case Op::add: return on_words(spv::OpIAdd, a, b);
    case Op::subtract: return on_words(spv::OpISub, a, b);
    case Op::multiply: return on_words(spv::OpIMul, a, b);
    case Op::multiply_add: return on_words(spv::OpIAdd, on_words(spv::OpIMul, a, b), c);
    case Op::multiply_divide: {
        const auto widened = [&](Id value) { return module_.compute(spv::OpUConvert, wide, {value}); };
        const Id product = module_.compute(spv::OpIMul, wide, {widened(a), widened(b)});
        const Id quotient = module_.compute(spv::OpUDiv, wide, {product, widened(c)});
        const Id fits = below(quotient, module_.constant(spv::OpConstant, wide, {INT32_MAX, 0}));
        return select(fits, module_.compute(spv::OpUConvert, word, {quotient}), number(INT32_MAX));
    }
    case Op::min: return module_.compute(spv::OpExtInst, word, {library, GLSLstd450SMin, a, b});
    case Op::max: return module_.compute(spv::OpExtInst, word, {library, GLSLstd450SMax, a, b});
    case Op::bit_and: return on_words(spv::OpBitwiseAnd, a, b);
    case Op::bit_or: return on_words(spv::OpBitwiseOr, a, b);
    case Op::shift_left: return on_words(spv::OpShiftLeftLogical, a, b);
    case Op::shift_right: return on_words(spv::OpShiftRightLogical, a, b);
    case Op::shift_signed: return on_words(spv::OpShiftRightArithmetic, a, b);
    case Op::funnel: {
        const Id distance = on_words(spv::OpBitwiseAnd, c, number(31));
        return module_.compute(spv::OpUConvert, word,
                               {module_.compute(spv::OpShiftRightLogical, wide, {join(a, b), distance})});
    }
    case Op::select: return select(a, b, c);
    case Op::less: return module_.compute(spv::OpSLessThan, boolean, {a, b});
    case Op::below: return below(a, b);
    case Op::both: return module_.compute(spv::OpLogicalAnd, boolean, {a, b});
    case Op::float_add: return rounded_apart(spv::OpFAdd, a, b);
    case Op::float_subtract: return rounded_apart(spv::OpFSub, a, b);
    case Op::float_multiply: return rounded_apart(spv::OpFMul, a, b);
    case Op::float_min: return on_floats(GLSLstd450FMin, a, b);
    case Op::float_max: return on_floats(GLSLstd450FMax, a, b);
    case Op::saturate:
        return on_floats(GLSLstd450FMin, on_floats(GLSLstd450FMax, a, number(0)),
                         number(std::bit_cast<uint32_t>(1.0F)));
    case Op::is_number: return below(magnitude(a), number(kInfinity + 1));
    case Op::magnitude_below: return below(magnitude(a), b);
    case Op::from_half: return from_half(a);
    case Op::to_half: return to_half(a);
    case Op::to_float: return as_word(module_.compute(spv::OpConvertSToF, real_, {a}));
    case Op::round: {
        const Id whole = module_.compute(spv::OpExtInst, real_, {library, GLSLstd450RoundEven, as_float(a)});
        return module_.compute(spv::OpConvertFToS, word, {whole});
    }
    case Op::truncate: {
        const Id largest = number(float_bits(static_cast<float>((1U << std::min(8 * instruction.bytes, 31)) - 1)));
        const Id inside = on_floats(GLSLstd450FMin, on_floats(GLSLstd450FMax, a, number(0)), largest);
        return module_.compute(spv::OpConvertFToU, word, {as_float(inside)});
    }
    case Op::offset: return module_.compute(spv::OpIAdd, wide, {a, module_.compute(spv::OpSConvert, wide, {b})});
    case Op::element:
    case Op::step: {
        const Id first = instruction.op == Op::step ? b : module_.compute(spv::OpSConvert, wide, {b});
        const Id distance = module_.compute(spv::OpIMul, wide, {first, module_.compute(spv::OpSConvert, wide, {c})});
        return module_.compute(spv::OpIAdd, wide, {a, distance});
    }
    case Op::low_word: return module_.compute(spv::OpUConvert, word, {a});
    default: fail(Status::internal, "instruction ", static_cast<int>(instruction.op), " has no form in SPIR-V");
    }
}

}  // namespace pixmill::kernel
