// The IR's arithmetic in SPIR-V. Words are unsigned integers, also where they hold floats.
#pragma once

#include <array>

#include "kernel/emit/spirv_module.hpp"
#include "kernel/ir/kernel.hpp"

namespace pixmill::kernel {

class SpirvArithmetic {
public:
    explicit SpirvArithmetic(SpirvModule& module);

    // An instruction that computes with words or pointers.
    Id emit(const Instruction& instruction, std::array<Id, 3> operands);

    Id number(uint32_t value) { return module_.constant(spv::OpConstant, word, {value}); }
    Id unsigned_type(int bytes) { return module_.type(spv::OpTypeInt, {8U * bytes, 0}); }
    Id vector(Id of_type, uint32_t count) { return module_.type(spv::OpTypeVector, {of_type, count}); }
    Id on_words(spv::Op op, Id a, Id b) { return module_.compute(op, word, {a, b}); }
    Id join(Id low, Id high);  // Into 64 bits.

    const Id library;  // GLSL.std.450
    const Id word;
    const Id wide;
    const Id boolean;

private:
    Id as_float(Id bits) { return module_.compute(spv::OpBitcast, real_, {bits}); }
    Id as_word(Id value) { return module_.compute(spv::OpBitcast, word, {value}); }
    Id select(Id condition, Id if_true, Id if_false) {
        return module_.compute(spv::OpSelect, word, {condition, if_true, if_false});
    }
    Id below(Id a, Id b) { return module_.compute(spv::OpULessThan, boolean, {a, b}); }
    Id magnitude(Id bits) { return on_words(spv::OpBitwiseAnd, bits, number(0x7FFFFFFF)); }
    Id rounded_apart(spv::Op op, Id a, Id b);
    Id on_floats(uint32_t function, Id a, Id b);
    Id from_half(Id half);
    Id to_half(Id bits);

    SpirvModule& module_;
    Id real_;
};

}  // namespace pixmill::kernel
