// The operations that Highway 1.0.3 lacks or does slowly. All of pixmill's intrinsics are here, each with a portable
// twin. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_OPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_OPS_INL
#undef PIXMILL_CPU_OPS_INL
#else
#define PIXMILL_CPU_OPS_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "backends/cpu/kernels.hpp"
#include "common/half.hpp"

#undef PIXMILL_X86
#if HWY_TARGET == HWY_AVX3_DL
#define PIXMILL_X86(name) _mm512_##name
#elif HWY_TARGET == HWY_AVX2
#define PIXMILL_X86(name) _mm256_##name
#elif HWY_TARGET == HWY_SSE4
#define PIXMILL_X86(name) _mm_##name
#endif

// For short loops over arrays of vectors, which must end up in registers. Emulated vectors never do.
#undef PIXMILL_UNROLL
#if HWY_TARGET == HWY_EMU128
#define PIXMILL_UNROLL
#else
#define PIXMILL_UNROLL HWY_UNROLL(8)
#endif

// For loops so short that their counting would show.
#undef PIXMILL_TWICE
#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_AVX2
#define PIXMILL_TWICE HWY_UNROLL(2)
#else
#define PIXMILL_TWICE
#endif

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint8_t> kU8;
constexpr hn::ScalableTag<uint16_t> kU16;
constexpr hn::ScalableTag<int16_t> kI16;
constexpr hn::ScalableTag<uint32_t> kU32;
constexpr hn::ScalableTag<int32_t> kI32;
constexpr hn::ScalableTag<float> kF32;
using U8 = hn::Vec<decltype(kU8)>;
using U16 = hn::Vec<decltype(kU16)>;
using I16 = hn::Vec<decltype(kI16)>;
using U32 = hn::Vec<decltype(kU32)>;
using I32 = hn::Vec<decltype(kI32)>;
using F32 = hn::Vec<decltype(kF32)>;

constexpr ptrdiff_t kVectorBytes = HWY_MAX_BYTES;

// Frames have no alignment, so memory is always addressed as bytes.
template <class D>
HWY_INLINE hn::Vec<D> load(D d, const void* from) {
    return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), static_cast<const uint8_t*>(from)));
}

template <class V>
HWY_INLINE void store(V vector, uint8_t* to) {
    const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
    hn::StoreU(hn::BitCast(bytes, vector), bytes, to);
}

// The second window counts only where a vector has two.
HWY_INLINE U8 load_windows(const uint8_t* first, [[maybe_unused]] const uint8_t* second) {
#if HWY_TARGET == HWY_AVX2
    const hn::Half<decltype(kU8)> half;
    return hn::Combine(kU8, hn::LoadU(half, second), hn::LoadU(half, first));
#else
    return hn::LoadU(kU8, first);
#endif
}

HWY_INLINE U8 load_into_each_window(const uint8_t* from) {
#if HWY_TARGET == HWY_AVX2
    return hn::LoadDup128(kU8, from);
#else
    return hn::LoadU(kU8, from);
#endif
}

HWY_INLINE void store_window(U8 bytes, [[maybe_unused]] int window, uint8_t* to) {
#if HWY_TARGET == HWY_AVX2
    const hn::Half<decltype(kU8)> half;
    store(window == 0 ? hn::LowerHalf(half, bytes) : hn::UpperHalf(half, bytes), to);
#else
    store(bytes, to);
#endif
}

// The first three quarters of each window, side by side. What follows them is overwritten.
HWY_INLINE void store_three_quarters(U8 bytes, uint8_t* to) {
    store_window(bytes, 0, to);
    if constexpr (HWY_TARGET == HWY_AVX2) store_window(bytes, 1, to + 12);
}

HWY_INLINE I16 set_pairs(int16_t even, int16_t odd) {
    return hn::BitCast(kI16, hn::Set(kU32, static_cast<uint16_t>(even) | uint32_t{static_cast<uint16_t>(odd)} << 16));
}

// Picks bytes within each window.
class Picker {
public:
    HWY_INLINE void set(const uint8_t* indices) {
        indices_ = hn::LoadU(kU8, indices);
#if HWY_TARGET == HWY_AVX3_DL
        used_ = ~_mm512_movepi8_mask(indices_.raw);
#endif
    }

#if HWY_TARGET == HWY_AVX3_DL
    HWY_INLINE U8 operator()(U8 windows) const {
        return U8{_mm512_maskz_permutexvar_epi8(used_, indices_.raw, windows.raw)};
    }
    // The picked bytes must be zero in `rest`.
    [[nodiscard]] HWY_INLINE U8 into(U8 rest, U8 windows) const {
        return U8{_mm512_mask_permutexvar_epi8(rest.raw, used_, indices_.raw, windows.raw)};
    }
#else
    HWY_INLINE U8 operator()(U8 windows) const { return hn::TableLookupBytesOr0(windows, indices_); }
    [[nodiscard]] HWY_INLINE U8 into(U8 rest, U8 windows) const { return hn::Or(rest, (*this)(windows)); }
#endif

private:
    U8 indices_;
#if HWY_TARGET == HWY_AVX3_DL
    __mmask64 used_;
#endif
};

// To the left, by amounts in the form that Target::rotates_by_count gives.
HWY_INLINE U16 rotate(U16 lanes, U16 amounts) {
#if HWY_TARGET == HWY_AVX3_DL
    return U16{_mm512_shldv_epi16(lanes.raw, lanes.raw, amounts.raw)};
#elif HWY_TARGET == HWY_EMU128
    // MulHigh is miscompiled here by GCC before 12.3. A rotation by under 8 bits carries only the high byte round.
    return hn::Or(hn::Mul(lanes, amounts), hn::ShiftRight<8>(hn::Mul(hn::ShiftRight<8>(lanes), amounts)));
#else
    return hn::Or(hn::Mul(lanes, amounts), hn::MulHigh(lanes, amounts));
#endif
}

// The sum of the two products in each 32-bit lane.
HWY_INLINE I32 multiply_pairs(I16 a, I16 b) {
#ifdef PIXMILL_X86
    return I32{PIXMILL_X86(madd_epi16)(a.raw, b.raw)};
#else
    const auto even = [](I16 v) HWY_ATTR { return hn::ShiftRight<16>(hn::ShiftLeft<16>(hn::BitCast(kI32, v))); };
    const auto odd = [](I16 v) HWY_ATTR { return hn::ShiftRight<16>(hn::BitCast(kI32, v)); };
    return hn::Add(hn::Mul(even(a), even(b)), hn::Mul(odd(a), odd(b)));
#endif
}

// The same in each 16-bit lane, for weights below 64.
HWY_INLINE U16 multiply_pairs(U8 bytes, U8 weights) {
#ifdef PIXMILL_X86
    return U16{PIXMILL_X86(maddubs_epi16)(bytes.raw, weights.raw)};
#else
    const auto even = [](U8 v) HWY_ATTR { return hn::And(hn::BitCast(kU16, v), hn::Set(kU16, 0xFF)); };
    const auto odd = [](U8 v) HWY_ATTR { return hn::ShiftRight<8>(hn::BitCast(kU16, v)); };
    return hn::Add(hn::Mul(even(bytes), even(weights)), hn::Mul(odd(bytes), odd(weights)));
#endif
}

// A shift by a count in a register takes two operations on Intel's cores unless each lane has its own.
class RightShift {
public:
#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_AVX2
    HWY_INLINE explicit RightShift(int bits) : bits_(hn::Set(kI32, bits)) {}
    HWY_INLINE I32 operator()(I32 lanes) const { return I32{PIXMILL_X86(srav_epi32)(lanes.raw, bits_.raw)}; }

private:
    I32 bits_;
#else
    HWY_INLINE explicit RightShift(int bits) : bits_(bits) {}
    HWY_INLINE I32 operator()(I32 lanes) const { return hn::ShiftRightSame(lanes, bits_); }

private:
    int bits_;
#endif
};

// Saturates to 16 bits. Each 16-byte block takes four lanes of `lower`, then four of `upper`, which undoes
// InterleaveLower and InterleaveUpper.
HWY_INLINE U16 narrow_blocks(I32 lower, I32 upper) {
#ifdef PIXMILL_X86
    return U16{PIXMILL_X86(packus_epi32)(lower.raw, upper.raw)};
#else
    const hn::Half<decltype(kU16)> half;
    return hn::Combine(kU16, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
#endif
}

// Likewise to 8 bits.
HWY_INLINE U8 narrow_blocks(I16 lower, I16 upper) {
#ifdef PIXMILL_X86
    return U8{PIXMILL_X86(packus_epi16)(lower.raw, upper.raw)};
#else
    const hn::Half<decltype(kU8)> half;
    return hn::Combine(kU8, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
#endif
}

// Saturates to 8 bits, in order. No lane is above 32767.
HWY_INLINE U8 narrow(const std::array<I32, 4>& lanes) {
    const U8 blocks = narrow_blocks(hn::BitCast(kI16, narrow_blocks(lanes[0], lanes[1])),
                                    hn::BitCast(kI16, narrow_blocks(lanes[2], lanes[3])));
#if HWY_TARGET == HWY_AVX3_DL
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return U8{_mm512_maskz_permutexvar_epi32(0xFFFF, order, blocks.raw)};
#elif HWY_TARGET == HWY_AVX2
    return U8{_mm256_permutevar8x32_epi32(blocks.raw, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
#else
    return blocks;
#endif
}

// Saturates to 16 bits: all of `first`, then all of `second`.
HWY_INLINE U16 narrow(I32 first, I32 second) {
    const U16 blocks = narrow_blocks(first, second);
#if HWY_TARGET == HWY_AVX3_DL
    return U16{_mm512_maskz_permutexvar_epi64(0xFF, _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), blocks.raw)};
#elif HWY_TARGET == HWY_AVX2
    return U16{_mm256_permute4x64_epi64(blocks.raw, 0xD8)};
#else
    return blocks;
#endif
}

// The value must be below 2^31; any below -2^31 gives that.
HWY_INLINE I32 truncate(F32 value) {
#ifdef PIXMILL_X86
    return I32{PIXMILL_X86(cvttps_epi32)(value.raw)};
#else
    return hn::ConvertTo(kI32, value);
#endif
}

// NaN becomes 0, and the rest is limited to +-65504.
HWY_INLINE F32 make_finite(F32 value) {
    const F32 limit = hn::Set(kF32, kLargestHalf);
#if HWY_TARGET == HWY_AVX3_DL
    constexpr int kSmallerMagnitudeWithFirstSign = 2;
    return F32{_mm512_maskz_range_ps(hn::Eq(value, value).raw, value.raw, limit.raw, kSmallerMagnitudeWithFirstSign)};
#else
    return hn::IfThenElseZero(hn::Eq(value, value), hn::Min(hn::Max(value, hn::Set(kF32, -kLargestHalf)), limit));
#endif
}

// Half a vector of 16-bit lanes.
HWY_INLINE I32 load_codes(const uint8_t* from) {
    return hn::PromoteTo(kI32, load(hn::Rebind<uint16_t, decltype(kI32)>(), from));
}

// Highway's own conversions of halves are wrong where the processor has none.
HWY_INLINE F32 load_finite_halves(const uint8_t* from) {
#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_AVX2
    return make_finite(F32{PIXMILL_X86(cvtph_ps)(load(hn::Half<decltype(kU8)>(), from).raw)});
#else
    const I32 bits = load_codes(from);
    const I32 stored = hn::And(bits, hn::Set(kI32, 0x7FFF));
    const I32 size = hn::IfThenZeroElse(hn::Gt(stored, hn::Set(kI32, 0x7C00)), hn::Min(stored, hn::Set(kI32, 0x7BFF)));
    const I32 normal = hn::Add(hn::ShiftLeft<13>(size), hn::Set(kI32, 112 << 23));
    const I32 tiny = hn::BitCast(kI32, hn::Mul(hn::ConvertTo(kF32, size), hn::Set(kF32, 0x1p-24F)));
    const I32 sign = hn::ShiftLeft<16>(hn::Xor(bits, stored));
    return hn::BitCast(kF32, hn::Or(sign, hn::IfThenElse(hn::Lt(size, hn::Set(kI32, 0x400)), tiny, normal)));
#endif
}

// Rounds to nearest even. The value is within +-65504.
HWY_INLINE void store_halves(F32 value, uint8_t* to) {
#if HWY_TARGET == HWY_AVX3_DL
    store(hn::Vec256<uint8_t>{_mm512_maskz_cvtps_ph(0xFFFF, value.raw, _MM_FROUND_TO_NEAREST_INT)}, to);
#elif HWY_TARGET == HWY_AVX2
    store(hn::Vec128<uint8_t>{_mm256_cvtps_ph(value.raw, _MM_FROUND_TO_NEAREST_INT)}, to);
#else
    const I32 size = hn::BitCast(kI32, hn::Abs(value));
    // Beside 0.5 a float's last place is worth 2^-24, so the addition rounds to a denormal half.
    const F32 pivot = hn::Set(kF32, 0.5F);
    const I32 tiny = hn::Sub(hn::BitCast(kI32, hn::Add(hn::Abs(value), pivot)), hn::BitCast(kI32, pivot));
    const I32 odd = hn::And(hn::ShiftRight<13>(size), hn::Set(kI32, 1));
    const I32 normal = hn::ShiftRight<13>(hn::Add(hn::Add(size, odd), hn::Set(kI32, 0xFFF - (112 << 23))));
    const I32 sign = hn::And(hn::ShiftRight<16>(hn::BitCast(kI32, value)), hn::Set(kI32, 0x8000));
    const I32 bits = hn::Or(sign, hn::IfThenElse(hn::Lt(size, hn::Set(kI32, 113 << 23)), tiny, normal));
    store(hn::DemoteTo(hn::Half<decltype(kU16)>(), bits), to);
#endif
}

// One vector of floats.
template <Lanes kFrom>
HWY_INLINE F32 load_finite(const uint8_t* from) {
    if constexpr (kFrom == Lanes::codes) {
        return hn::ConvertTo(kF32, load_codes(from));
    } else if constexpr (kFrom == Lanes::halves) {
        return load_finite_halves(from);
    } else if constexpr (kFrom == Lanes::floats) {
        return make_finite(load(kF32, from));
    } else {
        return load(kF32, from);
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
        if constexpr (kBlend == Blend::repeat) return hn::Mul(first, weights_[0]);
        if constexpr (kBlend == Blend::add) return hn::Add(first, second);
        return hn::Add(hn::Mul(first, weights_[0]), hn::Mul(second, weights_[1]));
    }

private:
    static constexpr hn::ScalableTag<T> kTag{};
    std::array<Picker, 2> picks_;
    std::array<Vector, 2> weights_;
};

// Into the second-level cache, which on Intel's cores keeps more lines in flight than the first.
HWY_INLINE void prefetch(const std::byte* address) {
#if HWY_COMPILER_GCC || HWY_COMPILER_CLANG
    __builtin_prefetch(address, 0, 2);
#else
    hwy::Prefetch(address);
#endif
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
