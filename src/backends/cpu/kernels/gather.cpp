// The kernels that move bits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/gather.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// One term of one vector, with its tables in registers.
template <BitWork kWork, Windows kWindows>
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
        const U8 windows = kWindows == Windows::apart  ? load_windows(from_, from_ + second_)
                           : kWindows == Windows::same ? load_into_each_window(from_)
                                                       : load(kU8, from_);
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
template <BitWork kWork, Windows kWindows, int kTerms, bool kAdds>
HWY_INLINE void pass(const Step& step, const Tile& tile, int turns, int vector, int first_term) {
    const auto& gather = step.as<Gather>();
    const GatherTerm* const tables = &gather.terms[static_cast<size_t>(vector) * gather.terms_per_vector];
    std::array<Term<kWork, kWindows>, kTerms> terms;
    PIXMILL_UNROLL
    for (int index = 0; index < kTerms; ++index) terms[index].start(tables[first_term + index], step, tile);
    Term<kWork, kWindows> leader;
    leader.start(tables[0], step, tile);
    const U8 constant = load(kU8, &gather.constant[vector * kVectorBytes]);
    const ptrdiff_t advance = step.outputs[0].advance;
    uint8_t* to = tile.at(step.outputs[0]) + vector * kVectorBytes;
    PIXMILL_TWICE
    for (int turn = turns; turn > 0; --turn, to += advance) {
        U8 bytes = terms[0].first();
        PIXMILL_UNROLL
        for (int index = 1; index < kTerms; ++index) bytes = terms[index].join(bytes);
        if constexpr (kWork == BitWork::once) bytes = leader.align(bytes);
        store(hn::Or(bytes, kAdds ? load(kU8, to) : constant), to);
    }
}

template <BitWork kWork, Windows kWindows, int kTerms>
void gather_few(const Step& step, const Tile& tile, int turns) {
    const int vectors = step.as<Gather>().vectors;
    for (int vector = 0; vector < vectors; ++vector) pass<kWork, kWindows, kTerms, false>(step, tile, turns, vector, 0);
}

template <BitWork kWork>
void gather_many(const Step& step, const Tile& tile, int turns) {
    gather_few<kWork, Windows::apart, kTermsPerPass>(step, tile, turns);
    const auto& gather = step.as<Gather>();
    for (int vector = 0; vector < gather.vectors; ++vector) {
        int term = kTermsPerPass;
        for (; term + 2 <= gather.terms_per_vector; term += 2)
            pass<kWork, Windows::apart, 2, true>(step, tile, turns, vector, term);
        if (term < gather.terms_per_vector) pass<kWork, Windows::apart, 1, true>(step, tile, turns, vector, term);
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

#if HWY_TARGET != HWY_AVX3_DL
// Its own inverse.
HWY_INLINE std::array<U8, 4> transposed(const std::array<U8, 4>& vectors) {
    const hn::ScalableTag<uint64_t> u64;
    const auto zip = [](auto d, U8 a, U8 b) HWY_ATTR {
        return std::array{hn::BitCast(kU8, hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b))),
                          hn::BitCast(kU8, hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b)))};
    };
    const auto front = zip(kU32, vectors[0], vectors[1]);
    const auto back = zip(kU32, vectors[2], vectors[3]);
    const auto lower = zip(u64, front[0], back[0]);
    const auto upper = zip(u64, front[1], back[1]);
    return {lower[0], lower[1], upper[0], upper[1]};
}

// Where there are three components, the third stands in for the fourth.
template <bool kSplits, bool kBitWork>
void transpose(const Step& step, const Tile& tile, int turns) {
    const auto& settings = step.as<Transpose>();
    Picker pick;
    pick.set(settings.term.indices.data());
    const U16 rotations = load(kU16, settings.term.rotations.data());
    const U16 masks = load(kU16, settings.term.masks.data());
    const U8 constant = load(kU8, settings.constant.data());
    const auto arrange = [&](U8 windows) HWY_ATTR {
        const U8 bytes = pick(windows);
        return kBitWork ? hn::BitCast(kU8, hn::And(rotate(hn::BitCast(kU16, bytes), rotations), masks)) : bytes;
    };
    const auto& planes = kSplits ? step.outputs : step.inputs;
    const std::array components{tile.at(planes[0]), tile.at(planes[1]), tile.at(planes[2]), tile.at(planes.back())};
    const bool has_fourth = planes.size() == 4;
    uint8_t* pixels = tile.at(kSplits ? step.inputs[0] : step.outputs[0]) + settings.term.starts[0];
    const ptrdiff_t advance = settings.window_advance;
    for (ptrdiff_t at = 0; at < turns * kVectorBytes; at += kVectorBytes, pixels += kVectorBytes / 4 * advance) {
        std::array<U8, 4> vectors;
        PIXMILL_UNROLL
        for (int index = 0; index < 4; ++index) {
            vectors[index] = kSplits ? arrange(load_windows(pixels + index * advance, pixels + (4 + index) * advance))
                                     : load(kU8, components[index] + at);
        }
        vectors = transposed(vectors);
        if constexpr (kSplits) {
            PIXMILL_UNROLL
            for (int index = 0; index < 3; ++index) store(vectors[index], components[index] + at);
            if (has_fourth) store(vectors[3], components[3] + at);
        } else {
            PIXMILL_UNROLL
            for (U8& vector : vectors) vector = hn::Or(arrange(vector), constant);
            // In ascending order, since a window may run into the next.
            PIXMILL_UNROLL
            for (int index = 0; index < kVectorBytes / 4; ++index) {
                store_window(vectors[index % 4], index / 4, pixels + index * advance);
            }
        }
    }
}
#endif

void squeeze(const Step& step, const Tile& tile, int turns) {
    const auto& settings = step.as<Squeeze>();
    Picker pick;
    pick.set(settings.indices.data());
    const RightShift shift(settings.shift);
    const I32 mask = hn::Set(kI32, 0x0FFF0FFF);
    const I16 places = set_pairs(1, 1 << 12);
    const uint8_t* from = tile.at(step.inputs[0]);
    uint8_t* to = tile.at(step.outputs[0]);
    constexpr ptrdiff_t kAdvance = kVectorBytes / 4 * 3;
    for (int turn = 0; turn < turns; ++turn, from += kVectorBytes, to += kAdvance) {
        const I32 pairs = multiply_pairs(hn::BitCast(kI16, hn::And(shift(load(kI32, from)), mask)), places);
        store_three_quarters(pick(hn::BitCast(kU8, pairs)), to);
    }
}

// Only AVX2 has two windows.
constexpr Windows if_two(Windows windows) { return HWY_TARGET == HWY_AVX2 ? windows : Windows::apart; }

template <BitWork kWork, int kTerms>
Kernel with_windows(Windows windows) {
    if (windows == Windows::same) return gather_few<kWork, if_two(Windows::same), kTerms>;
    if constexpr (kTerms == 1) {
        if (windows == Windows::adjacent) return gather_few<kWork, if_two(Windows::adjacent), 1>;
    }
    return gather_few<kWork, Windows::apart, kTerms>;
}

template <BitWork kWork>
Kernel with_terms(const Gather& gather) {
    switch (gather.terms_per_vector) {
    case 0: return fill;
    case 1: return with_windows<std::min(kWork, BitWork::once), 1>(gather.windows);
    case 2: return with_windows<kWork, 2>(gather.windows);
    case 3: return with_windows<kWork, 3>(gather.windows);
    case 4: return with_windows<kWork, 4>(gather.windows);
    default: return gather_many<kWork>;
    }
}

Kernel choose_gather(const Gather& gather) {
    switch (gather.work) {
    case BitWork::none: return with_terms<BitWork::none>(gather);
    case BitWork::once: return with_terms<BitWork::once>(gather);
    default: return with_terms<BitWork::each>(gather);
    }
}

Kernel choose_transpose([[maybe_unused]] const Transpose& settings) {
#if HWY_TARGET == HWY_AVX3_DL
    return nullptr;
#else
    if (settings.splits) return settings.has_bit_work ? transpose<true, true> : transpose<true, false>;
    return settings.has_bit_work ? transpose<false, true> : transpose<false, false>;
#endif
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Gather& settings) {
    return PIXMILL_FOR_TARGET(target, choose_gather)(settings);
}

Kernel find_kernel(const Target& target, const Transpose& settings) {
    return PIXMILL_FOR_TARGET(target, choose_transpose)(settings);
}

Kernel find_kernel(const Target& target, const Squeeze& /*settings*/) { return PIXMILL_FOR_TARGET(target, squeeze); }

}  // namespace pixmill::cpu
#endif
