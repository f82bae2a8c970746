// The passes that replace memory accesses and synchronisation.
#include <algorithm>
#include <utility>

#include "kernel/passes/passes.hpp"
#include "kernel/passes/rewrite.hpp"

namespace pixmill::kernel {
namespace {

Place place_of(const Instruction& access, const OperandValues& operands) {
    return {access.space, operands[0], access.immediate};
}

// The word that holds a narrow access, and the bit at which the access starts in it.
std::pair<Place, Value> enclosing_word(const Place& place) {
    if (place.space == Space::shared) {
        const Value address = place.address + place.offset;
        return {{place.space, address & -kWordBytes}, (address & (kWordBytes - 1)) << 3};
    }
    const Value byte = (apply(Op::low_word, {place.address}) + place.offset) & (kWordBytes - 1);
    return {{place.space, offset(place.address, place.offset - byte)}, byte << 3};
}

}  // namespace

Kernel expand_fetches(const Kernel& kernel) {
    struct Fetched {
        Value address;
        Value predicate;
        Values words;
    };
    std::vector<Fetched> pending;
    return rewrite(kernel, [&](Builder& code, const Instruction& instruction, const OperandValues& operands) {
        if (instruction.op == Op::fetch) {
            const Values words = code.load(place_of(instruction, operands), kChunkBytes, operands[1]);
            pending.push_back({operands[2], operands[1], words});
            return Values{};
        }
        if (ends_fetches(instruction.op)) {
            for (const Fetched& fetched : std::exchange(pending, {})) {
                code.store({Space::shared, fetched.address}, kChunkBytes, fetched.words, fetched.predicate);
            }
        }
        return code.add(instruction, operands);
    });
}

Kernel expand_syncs(const Kernel& kernel) {
    if (std::ranges::count(kernel.code, Op::sync, &Instruction::op) == 0) return kernel;
    Value stays;
    return rewrite(kernel, [&](Builder& code, const Instruction& instruction, OperandValues operands) {
        if (instruction.op == Op::sync) return code.add({.op = Op::barrier}, {});
        if (instruction.op == Op::exit_unless) {
            stays = both(stays, operands[0]);
            return Values{};
        }
        if (is_access(instruction.op) && instruction.space != Space::shared) operands[1] = both(stays, operands[1]);
        return code.add(instruction, operands);
    });
}

Kernel split_short_accesses(const Kernel& kernel) {
    return rewrite(kernel, [](Builder& code, const Instruction& instruction, const OperandValues& operands) {
        if (!is_access(instruction.op) || instruction.bytes != 2 || instruction.space == Space::shared) {
            return code.add(instruction, operands);
        }
        const Place place = place_of(instruction, operands);
        const Value predicate = operands[1];
        if (instruction.op == Op::load) {
            const Value low = code.load(place, 1, predicate)[0];
            return Values{low | code.load(place.plus(1), 1, predicate)[0] << 8};
        }
        code.store(place, 1, Values{operands[2]}, predicate);
        code.store(place.plus(1), 1, Values{operands[2] >> 8}, predicate);
        return Values{};
    });
}

Kernel widen_accesses(const Kernel& kernel, Space space) {
    return rewrite(kernel, [&](Builder& code, const Instruction& instruction, const OperandValues& operands) {
        if (!is_access(instruction.op) || instruction.bytes >= kWordBytes || instruction.space != space) {
            return code.add(instruction, operands);
        }
        const auto [word, first_bit] = enclosing_word(place_of(instruction, operands));
        const Value predicate = operands[1];
        const uint32_t mask = (1U << 8 * instruction.bytes) - 1;
        if (instruction.op == Op::load) {
            return Values{apply(Op::shift_right, {code.load(word, kWordBytes, predicate)[0], first_bit}) & mask};
        }
        const Value others = ~0U - apply(Op::shift_left, {mask, first_bit});
        const Value bits = apply(Op::shift_left, {operands[2] & mask, first_bit});
        code.atomic(Op::atomic_and, word, others, predicate);
        code.atomic(Op::atomic_or, word, bits, predicate);
        return Values{};
    });
}

}  // namespace pixmill::kernel
