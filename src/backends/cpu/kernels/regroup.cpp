// 8-bit YUV from one storage to another.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/regroup.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// Rounded to nearest. The inner mean of 3 to 1 must round down, which is rounding up in the complement.
template <Down kDown>
HWY_INLINE U8 blend(U8 near, U8 far) {
    return hn::AverageRound(near,
                            kDown == Down::one_one ? far : hn::Not(hn::AverageRound(hn::Not(near), hn::Not(far))));
}

// As they are, or with luma in quads.
template <Storage kTo>
HWY_INLINE void store_pairs(U8 pairs, const uint8_t* lumas, bool luma_first, uint8_t* to, ptrdiff_t pixel) {
    if constexpr (kTo == Storage::byte_pairs) {
        prefetch_ahead<1>(to + pixel);
        store(pairs, to + pixel);
    } else {
        const U8 luma = load(kU8, lumas + pixel);
        prefetch_ahead<2>(to + 2 * pixel);
        store_all(luma_first ? zip<uint8_t>(luma, pairs) : zip<uint8_t>(pairs, luma), to + 2 * pixel);
    }
}

template <Storage kFrom, Storage kTo, Down kDown>
void run(const Step& step, const Tile& tile, int iterations) {
    constexpr int kRows = kDown == Down::one ? 1 : 2;
    const auto& settings = step.as<Regroup>();
    const U8 split = in_each_block(settings.split);
    const bool luma_first = settings.luma_first;
    std::array<const uint8_t*, 2 * kRows> from;
    PIXMILL_UNROLL
    for (size_t input = 0; input < from.size(); ++input) from[input] = tile.at(step.inputs[input]);
    const uint8_t* const lumas = tile.at(step.inputs.back());
    constexpr int kLumaRows = kFrom == Storage::byte_quads ? kRows : 0;
    std::array<uint8_t*, kLumaRows + (kTo == Storage::bytes ? 2 : 1)> to;
    PIXMILL_UNROLL
    for (size_t output = 0; output < to.size(); ++output) to[output] = tile.at(step.outputs[output]);

    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        U8 pairs;
        PIXMILL_UNROLL
        for (int row = 0; row < kRows; ++row) {
            const uint8_t* const first = from[2 * row];
            U8 own;
            if constexpr (kFrom == Storage::bytes) {
                own = load_zipped(first + pixel / 2, from[2 * row + 1] + pixel / 2);
            } else if constexpr (kFrom == Storage::byte_pairs) {
                prefetch_ahead<1>(first + pixel);
                own = shuffle(load(kU8, first + pixel), split);
            } else {
                prefetch_ahead<2>(first + 2 * pixel);
                Two<U8> parts = load_halves_of_blocks(first + 2 * pixel, split);
                prefetch_ahead<1>(to[row] + pixel);
                store(parts[0], to[row] + pixel);
                own = parts[1];
            }
            pairs = row == 0 ? own : blend<kDown>(pairs, own);
        }
        if constexpr (kTo == Storage::bytes) {
            store_unzipped(pairs, to[kLumaRows] + pixel / 2, to[kLumaRows + 1] + pixel / 2);
        } else {
            store_pairs<kTo>(pairs, lumas, luma_first, to[kLumaRows], pixel);
        }
    }
}

// Sums stay below 2^11, and one multiplication rounds and divides them.
template <Storage kTo, bool kCosited>
void halve(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<Regroup>();
    const bool luma_first = settings.luma_first;
    const U8 own = opaque(as_bytes(hn::Set(kU16, kCosited ? 0x0102 : 0x0101)));
    const U8 odd_only = opaque(as_bytes(hn::Set(kU16, 0x0100)));
    const I16 divisor = opaque(hn::Set(kI16, 1 << (kCosited ? 12 : 13)));
    std::array<const uint8_t*, 4> from;
    Two<I16> before;
    PIXMILL_UNROLL
    for (size_t input = 0; input < from.size(); ++input) from[input] = tile.at(step.inputs[input]);
    const ptrdiff_t left = kCosited && !tile.starts_row ? -1 : 0;
    PIXMILL_UNROLL
    for (int which = 0; which < 2; ++which)
        before[which] = hn::Set(kI16, static_cast<int16_t>(from[which][left] + from[which + 2][left]));
    const uint8_t* const lumas = tile.at(step.inputs.back());
    uint8_t* const to = tile.at(step.outputs[0]);
    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        const auto codes = [&](int which) PIXMILL_LAMBDA {
            prefetch_ahead<1>(from[which] + pixel);
            prefetch_ahead<1>(from[which + 2] + pixel);
            const U8 near = load(kU8, from[which] + pixel);
            const U8 far = load(kU8, from[which + 2] + pixel);
            I16 sums = hn::Add(multiply_pairs(near, own), multiply_pairs(far, own));
            if constexpr (kCosited) {
                const I16 odd = hn::Add(multiply_pairs(near, odd_only), multiply_pairs(far, odd_only));
                sums = hn::Add(sums, slide<kVectorBytes - 2>(std::exchange(before[which], odd), odd));
            }
            return hn::MulFixedPoint15(sums, divisor);
        };
        store_pairs<kTo>(as_bytes(hn::Or(codes(0), hn::ShiftLeft<8>(codes(1)))), lumas, luma_first, to, pixel);
    }
}

template <Storage kTo>
Kernel with_siting(Across across) {
    return across == Across::down_cosited ? halve<kTo, true> : halve<kTo, false>;
}

template <Storage kFrom, Storage kTo>
Kernel with_storages(Down down) {
    if (down == Down::one) return run<kFrom, kTo, Down::one>;
    return down == Down::one_one ? run<kFrom, kTo, Down::one_one> : run<kFrom, kTo, Down::three_one>;
}

template <Storage kFrom>
Kernel with_source(const Regroup& settings) {
    if constexpr (kFrom != Storage::bytes) {
        if (settings.to == Storage::bytes) return with_storages<kFrom, Storage::bytes>(settings.down);
    }
    if constexpr (kFrom != Storage::byte_quads) {
        if (settings.to == Storage::byte_quads) return with_storages<kFrom, Storage::byte_quads>(settings.down);
    }
    return with_storages<kFrom, Storage::byte_pairs>(settings.down);
}

Kernel choose(const Regroup& settings) {
    if constexpr (kFuses) {
        if (settings.across != Across::same) {
            return settings.to == Storage::byte_pairs ? with_siting<Storage::byte_pairs>(settings.across)
                                                      : with_siting<Storage::byte_quads>(settings.across);
        }
        if (settings.from == Storage::bytes) return with_source<Storage::bytes>(settings);
        if (settings.from == Storage::byte_pairs) return with_source<Storage::byte_pairs>(settings);
        return with_source<Storage::byte_quads>(settings);
    }
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Regroup& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

}  // namespace pixmill::cpu
#endif
