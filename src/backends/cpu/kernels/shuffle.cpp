// The kernels that shuffle by tables: they move bits, or stretch a row.
#define PIXMILL_AVX512_TARGET HWY_AVX3_DL  // Only these kernels gain from VBMI2.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/shuffle.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/windows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// One term of one vector, with its tables in registers.
template <BitWork kWork, Windows kWindows>
class Term {
public:
    HWY_INLINE void start(const GatherTerm& term, const Step& step, const Tile& tile, ptrdiff_t iteration) {
        const Operand& stream = step.inputs[term.stream];
        from_ = tile.at(stream) + iteration * stream.advance + term.starts[0];
        second_ = term.starts[1] - term.starts[0];
        advance_ = stream.advance;
        pick_.set(term.indices.data());
        rotations_ = hn::Load(kU16, term.rotations.data());
        masks_ = hn::Load(kU16, term.masks.data());
    }

    // These are for the iteration that is `at` bytes further on.
    [[nodiscard]] HWY_INLINE const uint8_t* address(ptrdiff_t at = 0) const { return from_ + at; }
    [[nodiscard]] HWY_INLINE U8 first(ptrdiff_t at = 0) const {
        return kWork == BitWork::each ? align(pick_(windows(at))) : pick_(windows(at));
    }
    [[nodiscard]] HWY_INLINE U8 join(U8 rest, ptrdiff_t at = 0) const {
        return kWork == BitWork::each ? hn::Or(rest, first(at)) : pick_.into(rest, windows(at));
    }

    HWY_INLINE void advance() { from_ += advance_; }

    [[nodiscard]] HWY_INLINE U8 align(U8 bytes) const {
        return hn::BitCast(kU8, hn::And(rotate(hn::BitCast(kU16, bytes), rotations_), masks_));
    }

private:
    [[nodiscard]] HWY_INLINE U8 windows(ptrdiff_t at) const {
        return kWindows == Windows::apart  ? load_windows(from_ + at, from_ + second_ + at)
               : kWindows == Windows::same ? load_into_each_window(from_ + at)
                                           : load(kU8, from_ + at);
    }

    Picker pick_;
    U16 rotations_;
    U16 masks_;
    const uint8_t* from_;
    ptrdiff_t second_;
    ptrdiff_t advance_;
};

constexpr int kTermsPerPass = 4;

struct Iterations {
    ptrdiff_t first;
    int count;
};

// Calls passes(iterations, vector) so that each pass after the first finds its bytes in the first-level cache.
template <class Passes>
HWY_INLINE void in_runs(const Step& step, int iterations, const Passes& passes) {
    constexpr int kRunBytes = 3072;
    const auto& gather = step.as<Gather>();
    const bool one_pass = gather.vectors == 1 && gather.terms_per_vector <= kTermsPerPass;
    const int run = one_pass ? iterations : std::max(kRunBytes / step.outputs[0].advance, 16);
    for (int first = 0; first < iterations; first += run) {
        for (int vector = 0; vector < gather.vectors; ++vector)
            passes(Iterations{first, std::min(run, iterations - first)}, vector);
    }
}

// Makes the same vector of every iteration. A vector with many terms takes several passes, which add to the first.
template <BitWork kWork, Windows kWindows, int kTerms, bool kAdds>
HWY_INLINE void pass(const Step& step, const Tile& tile, Iterations iterations, int vector, int first_term) {
    const auto& gather = step.as<Gather>();
    const GatherTerm* const tables = &gather.terms[static_cast<size_t>(vector) * gather.terms_per_vector];
    std::array<Term<kWork, kWindows>, kTerms> terms;
    PIXMILL_UNROLL
    for (int index = 0; index < kTerms; ++index)
        terms[index].start(tables[first_term + index], step, tile, iterations.first);
    Term<kWork, kWindows> leader;
    leader.start(tables[0], step, tile, 0);
    const U8 constant = load(kU8, &gather.constant[vector * kVectorBytes]);
    const ptrdiff_t advance = step.outputs[0].advance;
    uint8_t* to = tile.at(step.outputs[0]) + iterations.first * advance + vector * kVectorBytes;
    const bool prefetches = kTerms > 1 || tile.copies_prefetch;
    specialised_if(prefetches, [&]() PIXMILL_LAMBDA {
        PIXMILL_TWICE
        for (int iteration = iterations.count; iteration > 0; --iteration, to += advance) {
            if (prefetches) {
                prefetch_ahead<1>(terms[0].address());
                prefetch_ahead<1>(to);
            }
            U8 bytes = terms[0].first();
            PIXMILL_UNROLL
            for (int index = 1; index < kTerms; ++index) bytes = terms[index].join(bytes);
            if constexpr (kWork == BitWork::once) bytes = leader.align(bytes);
            store(hn::Or(bytes, kAdds ? load(kU8, to) : constant), to);
            PIXMILL_UNROLL
            for (auto& term : terms) term.advance();
        }
    });
}

template <BitWork kWork, Windows kWindows, int kTerms>
void gather_few(const Step& step, const Tile& tile, int iterations) {
    in_runs(step, iterations, [&](Iterations run, int vector) PIXMILL_LAMBDA {
        pass<kWork, kWindows, kTerms, false>(step, tile, run, vector, 0);
    });
}

// Pixels of three bytes or words, and blocks of three or six samples, take three vectors an iteration. These are common
// enough to be made in one pass.
template <BitWork kWork, Windows kWindows, int kTerms>
void gather_three(const Step& step, const Tile& tile, int iterations) {
    const auto& gather = step.as<Gather>();
    std::array<Term<kWork, kWindows>, size_t{3} * kTerms> terms;
    PIXMILL_UNROLL
    for (size_t index = 0; index < terms.size(); ++index) terms[index].start(gather.terms[index], step, tile, 0);
    const ptrdiff_t advance = step.inputs[0].advance;
    const bool prefetches = tile.copies_prefetch;
    uint8_t* to = tile.at(step.outputs[0]);
    for (ptrdiff_t at = 0; at < iterations * advance; at += advance, to += 3 * kVectorBytes) {
        if (prefetches) {
            prefetch_ahead<4>(terms[0].address(at));
            prefetch_ahead<3>(to);
        }
        PIXMILL_UNROLL
        for (size_t vector = 0; vector < 3; ++vector) {
            const auto* const own = &terms[vector * kTerms];
            U8 bytes = own->first(at);
            PIXMILL_UNROLL
            for (size_t term = 1; term < kTerms; ++term) bytes = own[term].join(bytes, at);
            store(kWork == BitWork::once ? own->align(bytes) : bytes, to + vector * kVectorBytes);
        }
    }
}

[[maybe_unused]] bool fits_one_pass(const Gather& gather) {
    const auto keeps_pace = [&](const Operand& stream) { return stream.advance == gather.streams[0].advance; };
    return gather.vectors == 3 && std::ranges::all_of(gather.streams, keeps_pace) &&
           std::ranges::count(gather.constant, 0) == std::ssize(gather.constant);
}

template <BitWork kWork>
void gather_many(const Step& step, const Tile& tile, int iterations) {
    const int terms = step.as<Gather>().terms_per_vector;
    in_runs(step, iterations, [&](Iterations run, int vector) PIXMILL_LAMBDA {
        pass<kWork, Windows::apart, kTermsPerPass, false>(step, tile, run, vector, 0);
        int term = kTermsPerPass;
        for (; term + 2 <= terms; term += 2) pass<kWork, Windows::apart, 2, true>(step, tile, run, vector, term);
        if (term < terms) pass<kWork, Windows::apart, 1, true>(step, tile, run, vector, term);
    });
}

void fill(const Step& step, const Tile& tile, int iterations) {
    const ptrdiff_t advance = step.outputs[0].advance;
    in_runs(step, iterations, [&](Iterations run, int vector) PIXMILL_LAMBDA {
        const U8 constant = load(kU8, &step.as<Gather>().constant[vector * kVectorBytes]);
        uint8_t* const to = tile.at(step.outputs[0]) + run.first * advance + vector * kVectorBytes;
        PIXMILL_TWICE
        for (int iteration = 0; iteration < run.count; ++iteration) store(constant, to + iteration * advance);
    });
}

// Of the quarters of each window. Its own inverse.
HWY_INLINE std::array<U8, 4> transposed(const std::array<U8, 4>& vectors) {
#if HWY_TARGET == HWY_AVX3_DL
    const auto unzip = [](U8 a, U8 b) HWY_ATTR {
        return std::array{U8{_mm512_maskz_shuffle_i64x2(0xFF, a.raw, b.raw, 0x88)},
                          U8{_mm512_maskz_shuffle_i64x2(0xFF, a.raw, b.raw, 0xDD)}};
    };
    auto front = unzip(vectors[0], vectors[1]);
    auto back = unzip(vectors[2], vectors[3]);
    auto even = unzip(front[0], back[0]);
    auto odd = unzip(front[1], back[1]);
    return {even[0], odd[0], even[1], odd[1]};
#else
    const hn::ScalableTag<uint64_t> u64;
    const auto zip = [](auto d, U8 a, U8 b) HWY_ATTR {
        return std::array{hn::BitCast(kU8, hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b))),
                          hn::BitCast(kU8, hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b)))};
    };
    auto front = zip(kU32, vectors[0], vectors[1]);
    auto back = zip(kU32, vectors[2], vectors[3]);
    auto lower = zip(u64, front[0], back[0]);
    auto upper = zip(u64, front[1], back[1]);
    return {lower[0], lower[1], upper[0], upper[1]};
#endif
}

// Where there are three components, the third stands in for the fourth.
template <bool kSplits, bool kBitWork>
void transpose(const Step& step, const Tile& tile, int iterations) {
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
    std::array components{tile.at(planes[0]), tile.at(planes[1]), tile.at(planes[2]), tile.at(planes.back())};
    const bool has_fourth = planes.size() == 4;
    uint8_t* pixels = tile.at(kSplits ? step.inputs[0] : step.outputs[0]) + settings.pixels.low;
    const ptrdiff_t advance = settings.window_advance;
    for (ptrdiff_t at = 0; at < iterations * kVectorBytes; at += kVectorBytes, pixels += 4 * kWindowCount * advance) {
        prefetch_ahead<4>(pixels);
        PIXMILL_UNROLL
        for (const uint8_t* component : components) prefetch_ahead<1>(component + at);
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
            for (int index = 0; index < 4 * kWindowCount; ++index) {
                store_window(vectors[index % 4], index / 4, pixels + index * advance);
            }
        }
    }
}

void squeeze(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<Squeeze>();
    Picker pick;
    pick.set(settings.indices.data());
    RightShift shift(settings.shift);
    const I32 mask = hn::Set(kI32, 0x0FFF0FFF);
    const I16 places = set_pairs(1, 1 << 12);
    const uint8_t* from = tile.at(step.inputs[0]);
    uint8_t* to = tile.at(step.outputs[0]);
    constexpr ptrdiff_t kAdvance = kVectorBytes / 4 * 3;
    for (int iteration = 0; iteration < iterations; ++iteration, from += kVectorBytes, to += kAdvance) {
        const I32 pairs = multiply_pairs(hn::BitCast(kI16, hn::And(shift(load(kI32, from)), mask)), places);
        store_three_quarters(pick(hn::BitCast(kU8, pairs)), to);
    }
}

// A Stretch before its rounding, with its tables in registers.
template <class T, Blend kBlend>
class Stretcher {
public:
    using Vector = hn::Vec<hn::ScalableTag<T>>;

    HWY_INLINE explicit Stretcher(const Stretch& settings) {
        PIXMILL_UNROLL
        for (int side = 0; side < 2; ++side) {
            picks_[side].set(settings.indices[side].data());
            weights_[side] = std::is_same_v<T, float> ? load(kTag, settings.float_weights[side].data())
                                                      : load(kTag, settings.code_weights[side].data());
        }
    }

    HWY_INLINE Vector operator()(const uint8_t* from, ptrdiff_t advance) const {
        const U8 windows = load_windows(from, from + advance / 2);
        const Vector first = hn::BitCast(kTag, picks_[0](windows));
        const Vector second = hn::BitCast(kTag, picks_[1](windows));
        if constexpr (kBlend == Blend::add) return hn::Add(first, second);
        return hn::Add(hn::Mul(first, weights_[0]), hn::Mul(second, weights_[1]));
    }

private:
    static constexpr hn::ScalableTag<T> kTag{};
    std::array<Picker, 2> picks_;
    std::array<Vector, 2> weights_;
};

template <class T, Blend kBlend>
void stretch(const Step& step, const Tile& tile, int iterations) {
    Stretcher<T, kBlend> stretcher(step.as<Stretch>());
    Rounder round(step.as<Stretch>().rounding);
    const ptrdiff_t advance = step.inputs[0].advance;
    const uint8_t* from = tile.at(step.inputs[0]);
    uint8_t* to = tile.at(step.outputs[0]);
    PIXMILL_TWICE
    for (int iteration = iterations; iteration > 0; --iteration, from += advance, to += kVectorBytes) {
        store(round(stretcher(from, advance)), to);
    }
}

Kernel choose_stretch(const Stretch& settings) {
    const bool adds = settings.blend == Blend::add;
    if (settings.lanes == Lanes::codes) return adds ? stretch<uint16_t, Blend::add> : stretch<uint16_t, Blend::weigh>;
    return adds ? stretch<float, Blend::add> : stretch<float, Blend::weigh>;
}

// Only AVX2 has two windows.
constexpr Windows if_two(Windows windows) { return HWY_TARGET == HWY_AVX2 ? windows : Windows::apart; }

template <BitWork kWork, int kTerms>
Kernel with_windows(const Gather& gather) {
    const bool is_same = gather.windows == Windows::same;
    if constexpr (kFuses && kWork != BitWork::each && kTerms <= 3) {
        if (fits_one_pass(gather))
            return is_same ? gather_three<kWork, if_two(Windows::same), kTerms>
                           : gather_three<kWork, Windows::apart, kTerms>;
    }
    if (is_same) return gather_few<kWork, if_two(Windows::same), kTerms>;
    if constexpr (kTerms == 1) {
        if (gather.windows == Windows::adjacent) return gather_few<kWork, if_two(Windows::adjacent), 1>;
    }
    return gather_few<kWork, Windows::apart, kTerms>;
}

template <BitWork kWork>
Kernel with_terms(const Gather& gather) {
    switch (gather.terms_per_vector) {
    case 0: return fill;
    case 1: return with_windows<std::min(kWork, BitWork::once), 1>(gather);
    case 2: return with_windows<kWork, 2>(gather);
    case 3: return with_windows<kWork, 3>(gather);
    case 4: return with_windows<kWork, 4>(gather);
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

Kernel choose_transpose(const Transpose& settings) {
    if (settings.splits) return settings.has_bit_work ? transpose<true, true> : transpose<true, false>;
    return settings.has_bit_work ? transpose<false, true> : transpose<false, false>;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& /*target*/, const Copy& /*settings*/) {
    return [](const Step& step, const Tile& tile, int iterations) {
        std::memcpy(tile.at(step.outputs[0]), tile.at(step.inputs[0]), iterations);
    };
}

Kernel find_kernel(const Target& target, const Gather& settings) {
    return PIXMILL_FOR_TARGET(shuffle_target(target), choose_gather)(settings);
}

Kernel find_kernel(const Target& target, const Transpose& settings) {
    return PIXMILL_FOR_TARGET(shuffle_target(target), choose_transpose)(settings);
}

Kernel find_kernel(const Target& target, const Squeeze& /*settings*/) {
    return PIXMILL_FOR_TARGET(shuffle_target(target), squeeze);
}

Kernel find_kernel(const Target& target, const Stretch& settings) {
    return PIXMILL_FOR_TARGET(shuffle_target(target), choose_stretch)(settings);
}

}  // namespace pixmill::cpu
#endif
