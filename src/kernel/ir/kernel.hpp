// A GPU kernel as one straight run of scalar instructions in SSA form: no branches, only predicated memory accesses.
// Threads run in warps of 32 that cooperate through shared memory; the warps of a block never meet.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pixmill::kernel {

constexpr int kLanes = 32;

// An instruction's result has its index as a name. Operands a, b, c are 32-bit words unless stated; a float is a word.
enum class Op : uint8_t {
    constant,  // immediate
    lane,      // 0..31
    warp,      // Within the block.
    block_x,
    block_y,
    block_z,
    argument,          // The word at byte `immediate` + a of the arguments; a may be absent.
    address_argument,  // Likewise, 64 bits.

    add,
    subtract,
    multiply,
    multiply_add,  // a * b + c
    min,           // Signed.
    max,
    bit_and,
    bit_or,
    shift_left,   // By 0..31.
    shift_right,  // Logical.
    permute,      // Each of the constant c's four low nibbles picks one byte of b:a.
    funnel,       // The low word of b:a >> (c & 31).
    select,       // Predicate a ? b : c

    less,   // A predicate; signed.
    below,  // Unsigned.
    both,   // Of two predicates.

    float_add,  // Rounded to nearest even, and never fused.
    float_multiply,
    float_min,  // Of numbers.
    float_max,
    is_number,        // A predicate.
    magnitude_below,  // A predicate: |a| < b.
    from_half,        // Of a's low 16 bits.
    to_half,
    truncate,  // A float to an unsigned integer of `bytes`, saturating.

    offset,    // Address a + signed b.
    step,      // Address a + 64-bit b * c, which is not negative.
    low_word,  // Of an address.

    // Accesses of `bytes`, naturally aligned, at address a + immediate, made where predicate b is absent or true.
    // Shared addresses are words that count from the start of the block's memory.
    load_global,  // Gives the first word, zero-extended; anything at all where the predicate is false.
    load_shared,
    part,          // The further words of a wide load, which it follows directly; a is the load.
    store_global,  // The words follow as operands 2 and up.
    store_shared,
    fetch,  // 16 bytes from global memory to shared address c, where they arrive by the next sync.

    sync,         // Orders shared memory within the warp.
    exit_unless,  // Predicate a. Either whole warps leave or the kernel has no sync.
};

enum class Type : uint8_t { none, word, predicate, address };

constexpr Type result_type(Op op) {
    switch (op) {
    case Op::less:
    case Op::below:
    case Op::both:
    case Op::is_number:
    case Op::magnitude_below: return Type::predicate;
    case Op::address_argument:
    case Op::offset:
    case Op::step: return Type::address;
    case Op::store_global:
    case Op::store_shared:
    case Op::fetch:
    case Op::sync:
    case Op::exit_unless: return Type::none;
    default: return Type::word;
    }
}

constexpr int kAbsent = -1;
using Operands = std::array<int, 6>;

struct Instruction {
    Op op = Op::constant;
    int bytes = 0;
    int32_t immediate = 0;
    Operands operands{kAbsent, kAbsent, kAbsent, kAbsent, kAbsent, kAbsent};

    auto operator<=>(const Instruction&) const = default;

    [[nodiscard]] int words() const { return (bytes + 3) / 4; }
};

struct Kernel {
    std::vector<Instruction> code;
    int warps = 1;  // Per block.
    int shared_bytes = 0;
    int argument_bytes = 0;
    bool source_is_constant = false;  // No global load reads what the kernel writes.
};

// The result of an instruction from `add` to `truncate`. Predicates are 0 or 1.
uint32_t evaluate(const Instruction& instruction, uint32_t a, uint32_t b, uint32_t c);

}  // namespace pixmill::kernel
