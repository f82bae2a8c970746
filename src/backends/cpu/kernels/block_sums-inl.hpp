// The kernels of a BlockSum. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_BLOCK_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_BLOCK_SUMS_INL
#undef PIXMILL_CPU_BLOCK_SUMS_INL
#else
#define PIXMILL_CPU_BLOCK_SUMS_INL
#endif

#include "backends/cpu/kernels/order-inl.hpp"
#include "backends/cpu/resize_kernels.hpp"
#include "plan/resampling.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

// Where an entry's floats and weights start, which every iteration needs.
struct BlockEntry {
    const uint8_t* floats;
    const float* weights;
};

// One iteration of every entry. Four vectors lie side by side, and five go to their streams. A count of 0 stands for
// any.
template <int kVectors, int kTaps>
HWY_NOINLINE void sum_block_taps(const BlockSum& sum, std::span<const BlockEntry> entries, const uint8_t* ahead,
                                 int ahead_rows, uint8_t* to) {
    const ptrdiff_t taps = kTaps == 0 ? sum.taps : kTaps;
    const ptrdiff_t from_stride = sum.from_stride;
    const ptrdiff_t to_stride = sum.to_stride;
    const std::array streams = sum.streams;
    for (const BlockEntry entry : entries) {
        // A few rows at a time, since more requests than the core can hold would stop it.
        for (int row = 0; row < ahead_rows; ++row, ahead += from_stride) {
            PIXMILL_UNROLL
            for (ptrdiff_t at = 0; at < (kVectors == 4 ? 2 : 1) * kVectorBytes; at += kLineBytes)
                prefetch(reinterpret_cast<const std::byte*>(ahead + at));
        }
        const auto product = [&](ptrdiff_t tap, int at) PIXMILL_LAMBDA {
            return hn::Mul(load(kF32, entry.floats + (tap * kVectors + at) * kVectorBytes),
                           hn::Set(kF32, entry.weights[tap]));
        };
        std::array<F32, kVectors> sums;
        PIXMILL_UNROLL
        for (int at = 0; at < kVectors; ++at) sums[at] = product(0, at);
        HWY_UNROLL(5)
        for (ptrdiff_t tap = 1; tap < taps; ++tap) {
            PIXMILL_UNROLL
            for (int at = 0; at < kVectors; ++at) sums[at] = hn::Add(sums[at], product(tap, at));
        }
        PIXMILL_UNROLL
        for (int at = 0; at < kVectors; ++at) store(sums[at], to + (kVectors == 4 ? at * kVectorBytes : streams[at]));
        to += to_stride;
    }
}

template <int kVectors>
auto* block_taps_kernel(int taps) {
    if constexpr (kFuses) {
        constexpr std::array kByTaps{sum_block_taps<kVectors, 2>, sum_block_taps<kVectors, 3>,
                                     sum_block_taps<kVectors, 4>, sum_block_taps<kVectors, 5>,
                                     sum_block_taps<kVectors, 6>};
        if (taps >= 2 && taps - 2 < std::ssize(kByTaps)) return kByTaps[taps - 2];
    }
    return sum_block_taps<kVectors, 0>;
}

// An iteration is kLanes of kLaneBytes, and read(address) gives its kVectors.
template <int kVectors, ptrdiff_t kLanes, ptrdiff_t kLaneBytes, class Read>
HWY_INLINE void sum_block(const BlockSum& sum, const Read& read) {
    constexpr ptrdiff_t kRowBytes = kVectors * kVectorBytes;
    constexpr ptrdiff_t kAhead = std::max<ptrdiff_t>(2 * kLanes * kLaneBytes, 4 * kLineBytes);
    std::array<BlockEntry, kVectorBytes / 2> entries;
    for (int entry = 0; entry < sum.count; ++entry) {
        entries[entry] = {sum.floats + (sum.firsts[entry] - sum.first_row) * kRowBytes,
                          sum.weights + ptrdiff_t{sum.phases[entry]} * sum.taps};
    }
    auto* const sum_taps = block_taps_kernel<kVectors>(sum.taps);
    const int ahead_rows = divide_up(sum.rows, sum.count);
    const ptrdiff_t stride = sum.from_stride;
    uint8_t* const end = sum.floats + sum.rows * kRowBytes;
    for (ptrdiff_t next = sum.first; next < sum.end; next += kLanes) {
        const ptrdiff_t lane = std::min(next, sum.row_lanes - kLanes);
        const uint8_t* const top = sum.from + lane * kLaneBytes;
        ptrdiff_t row = 0;
        for (uint8_t* to = sum.floats; to < end; to += kRowBytes, row += stride) {
            const std::array<F32, kVectors> floats = read(top + row);
            PIXMILL_UNROLL
            for (int at = 0; at < kVectors; ++at) store(floats[at], to + at * kVectorBytes);
        }
        sum_taps(sum, std::span(entries).first(sum.count), top + kAhead, ahead_rows, sum.to + 4 * (lane - sum.first));
    }
}

template <Lanes kFrom>
void sum_code_block(const BlockSum& sum) {
    const U16 mask = hn::Set(kU16, sum.mask);
    // As in codes_to_floats, but with an exponent that also scales.
    const U16 top = hn::Set(kU16, static_cast<uint16_t>(std::bit_cast<uint32_t>(kCodeBase * sum.scale) >> 16));
    const F32 offsets =
        hn::Mul(hn::Add(hn::LoadDup128(kF32, sum.zeros.data()), hn::Set(kF32, kCodeBase)), hn::Set(kF32, sum.scale));
    const auto read = [&](const uint8_t* from) PIXMILL_LAMBDA {
        std::array<F32, 4> floats;
        PIXMILL_UNROLL
        for (ptrdiff_t half = 0; half < 2; ++half) {
            const U16 codes = kFrom == Lanes::bytes ? load_as_high_bytes(from + half * kVectorBytes / 2)
                                                    : hn::And(load(kU16, from + half * kVectorBytes), mask);
            const Two<U8> bits = zip_blocks<uint16_t>(spread<2>(codes), top);
            floats[2 * half] = hn::Sub(hn::BitCast(kF32, bits[0]), offsets);
            floats[2 * half + 1] = hn::Sub(hn::BitCast(kF32, bits[1]), offsets);
        }
        return floats;
    };
    sum_block<4, kVectorBytes, lane_bytes(kFrom)>(sum, read);
}

HWY_INLINE F32 opacity_of(F32 alpha, float scale, float bias) {
    const F32 value = hn::Add(hn::Mul(alpha, hn::Set(kF32, scale)), hn::Set(kF32, bias));
    return hn::Add(hn::Min(hn::Max(value, hn::Zero(kF32)), hn::Set(kF32, 1)), hn::Set(kF32, kLeastAlpha));
}

inline void sum_weighted_block(const BlockSum& sum) {
    const F32 scale = hn::Set(kF32, sum.scale);  // A power of two, so it may go with either factor.
    const float alpha_scale = sum.alpha_scale;
    const float alpha_bias = sum.alpha_bias;
    std::array<U8, 4> picks;
    std::array<F32, 4> zeros;
    for (int at = 0; at < 4; ++at) {
        BlockTable table;
        for (int byte = 0; byte < 16; ++byte)
            table[byte] = byte % 4 == 0 ? static_cast<uint8_t>(byte + sum.shifts[at] / 8) : kNoByte;
        picks[at] = in_each_block(table);
        zeros[at] = hn::Set(kF32, sum.zeros[at]);
    }
    const auto read = [&](const uint8_t* from) PIXMILL_LAMBDA {
        const I32 pixels = load(kI32, from);
        const auto codes = [&](int at) PIXMILL_LAMBDA { return hn::ConvertTo(kF32, shuffle(pixels, picks[at])); };
        const F32 alpha = codes(kAlpha);
        const F32 opacity = opacity_of(alpha, alpha_scale, alpha_bias);
        const auto colour = [&](int at) PIXMILL_LAMBDA {
            return hn::Mul(hn::Sub(codes(at), zeros[at]), hn::Mul(opacity, scale));
        };
        return std::array{colour(0), colour(1), colour(2), hn::Mul(hn::Sub(alpha, zeros[kAlpha]), scale), opacity};
    };
    sum_block<5, kVectorBytes / 4, 4>(sum, read);
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
