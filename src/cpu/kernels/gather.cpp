// The kernel that moves bits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/gather.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/dispatch.hpp"
#include "cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// One term of one vector, with its tables in registers.
template <BitWork kWork>
class Term {
public:
    HWY_INLINE void start(const GatherTerm& term, const Step& step, const Tile& tile) {
        const Operand& stream = step.inputs[term.stream];
        from_ = tile.at(stream) + term.starts[0];
        second_ = term.starts[1] - term.starts[0];
        advance_ = stream.advance;
        pick_.set(term.indices.data());
        rotations_ = hn::Load(kU16, term.rotations.data());
        masks_ = hn::Load(kU16, term.masks.data());
    }

    HWY_INLINE U8 first() { return kWork == BitWork::each ? align(pick_(next())) : pick_(next()); }
    HWY_INLINE U8 join(U8 rest) { return kWork == BitWork::each ? hn::Or(rest, first()) : pick_.into(rest, next()); }

    [[nodiscard]] HWY_INLINE U8 align(U8 bytes) const {
        return hn::BitCast(kU8, hn::And(rotate(hn::BitCast(kU16, bytes), rotations_), masks_));
    }

private:
    HWY_INLINE U8 next() {
        const U8 windows = load_windows(from_, from_ + second_);
        from_ += advance_;
        return windows;
    }

    Picker pick_;
    U16 rotations_;
    U16 masks_;
    const uint8_t* from_;
    ptrdiff_t second_;
    ptrdiff_t advance_;
};

constexpr int kTermsPerPass = 4;

// Makes the same vector of every turn. A vector with many terms takes several passes, which add to the first.
template <BitWork kWork, int kTerms, bool kAdds>
HWY_INLINE void pass(const Step& step, const Tile& tile, int turns, int vector, int first_term) {
    const auto& gather = step.as<Gather>();
    const GatherTerm* const tables = &gather.terms[static_cast<size_t>(vector) * gather.terms_per_vector];
    std::array<Term<kWork>, kTerms> terms;
    PIXMILL_UNROLL
    for (int index = 0; index < kTerms; ++index) terms[index].start(tables[first_term + index], step, tile);
    Term<kWork> leader;
    leader.start(tables[0], step, tile);
    const U8 constant = load(kU8, &gather.constant[vector * kVectorBytes]);
    const ptrdiff_t advance = step.outputs[0].advance;
    uint8_t* to = tile.at(step.outputs[0]) + vector * kVectorBytes;
    for (const uint8_t* const end = to + turns * advance; to != end; to += advance) {
        U8 bytes = terms[0].first();
        PIXMILL_UNROLL
        for (int index = 1; index < kTerms; ++index) bytes = terms[index].join(bytes);
        if constexpr (kWork == BitWork::once) bytes = leader.align(bytes);
        store(hn::Or(bytes, kAdds ? load(kU8, to) : constant), to);
    }
}

template <BitWork kWork, int kTerms>
void gather_few(const Step& step, const Tile& tile, int turns) {
    const int vectors = step.as<Gather>().vectors;
    for (int vector = 0; vector < vectors; ++vector) pass<kWork, kTerms, false>(step, tile, turns, vector, 0);
}

template <BitWork kWork>
void gather_many(const Step& step, const Tile& tile, int turns) {
    gather_few<kWork, kTermsPerPass>(step, tile, turns);
    const auto& gather = step.as<Gather>();
    for (int vector = 0; vector < gather.vectors; ++vector) {
        int term = kTermsPerPass;
        for (; term + 2 <= gather.terms_per_vector; term += 2) pass<kWork, 2, true>(step, tile, turns, vector, term);
        if (term < gather.terms_per_vector) pass<kWork, 1, true>(step, tile, turns, vector, term);
    }
}

void fill(const Step& step, const Tile& tile, int turns) {
    const auto& gather = step.as<Gather>();
    const ptrdiff_t advance = step.outputs[0].advance;
    for (int vector = 0; vector < gather.vectors; ++vector) {
        const U8 constant = load(kU8, &gather.constant[vector * kVectorBytes]);
        uint8_t* const to = tile.at(step.outputs[0]) + vector * kVectorBytes;
        for (int turn = 0; turn < turns; ++turn) store(constant, to + turn * advance);
    }
}

template <BitWork kWork>
Kernel with_terms(int terms) {
    switch (terms) {
    case 0: return fill;
    case 1: return gather_few<kWork, 1>;
    case 2: return gather_few<kWork, 2>;
    case 3: return gather_few<kWork, 3>;
    case 4: return gather_few<kWork, 4>;
    default: return gather_many<kWork>;
    }
}

Kernel choose_gather(const Gather& gather) {
    switch (gather.work) {
    case BitWork::none: return with_terms<BitWork::none>(gather.terms_per_vector);
    case BitWork::once: return with_terms<BitWork::once>(gather.terms_per_vector);
    default: return with_terms<BitWork::each>(gather.terms_per_vector);
    }
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Gather& settings) {
    return PIXMILL_FOR_TARGET(target, choose_gather)(settings);
}

}  // namespace pixmill::cpu
#endif
