// Loads from a table, by indices in memory. Single loads are as quick as the best gather instructions, and several
// times quicker than the worst. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_LOOKUP_INL
#undef PIXMILL_CPU_LOOKUP_INL
#else
#define PIXMILL_CPU_LOOKUP_INL
#endif

#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

constexpr ptrdiff_t kFloats = kVectorBytes / 4;

struct FloatPairs {
    F32 first;
    F32 second;
};

// For each lane, the two floats at table + index * kStride.
template <size_t kStride>
HWY_INLINE FloatPairs load_pairs(const uint8_t* table, const uint32_t* indices) {
#ifdef PIXMILL_X86
    // Block by block, the pairs of the first two lanes or of the last two.
    const auto half = [&](int start) PIXMILL_LAMBDA {
        const auto place = [&](int at) PIXMILL_LAMBDA {
            uint64_t both = 0;
            std::memcpy(&both, indices + start + at / 2 * 4, sizeof(both));
            return table + (at % 2 == 0 ? both & UINT32_MAX : both >> 32) * kStride;
        };
        const auto pair = [&](int at) PIXMILL_LAMBDA {
            double bits = 0;
            std::memcpy(&bits, place(at), sizeof(bits));
            return bits;
        };
#if PIXMILL_AVX512
        __m512d pairs = _mm512_set1_pd(pair(0));
        PIXMILL_UNROLL
        for (int at = 1; at < 8; ++at) pairs = _mm512_mask_broadcastsd_pd(pairs, 1U << at, _mm_set_sd(pair(at)));
        return _mm512_castpd_ps(pairs);
#else
        const auto block = [&](int at) PIXMILL_LAMBDA {
            return _mm_loadh_pi(_mm_castpd_ps(_mm_set_sd(pair(at))), reinterpret_cast<const __m64*>(place(at + 1)));
        };
#if HWY_TARGET == HWY_AVX2
        return _mm256_setr_m128(block(0), block(2));
#else
        return block(0);
#endif
#endif
    };
    const auto lower = half(0);
    const auto upper = half(2);
    return {F32{PIXMILL_X86(shuffle_ps)(lower, upper, 0x88)}, F32{PIXMILL_X86(shuffle_ps)(lower, upper, 0xDD)}};
#else
    const hn::Half<decltype(kF32)> pair;
    const auto half = [&](int start) PIXMILL_LAMBDA {
        return hn::Combine(kF32, load(pair, table + indices[start + 1] * kStride),
                           load(pair, table + indices[start] * kStride));
    };
    const F32 lower = half(0);
    const F32 upper = half(2);
    return {hn::ConcatEven(kF32, upper, lower), hn::ConcatOdd(kF32, upper, lower)};
#endif
}

// For each block of the vector, the 16 bytes at table + offset. The blocks' offsets lie four apart.
HWY_INLINE F32 load_points(const uint8_t* table, const uint32_t* offsets) {
#if PIXMILL_AVX512
    const auto point = [&](ptrdiff_t block)
                           PIXMILL_LAMBDA { return load(hn::Full128<float>(), table + offsets[4 * block]).raw; };
    __m512 points = _mm512_maskz_broadcast_f32x4(0xFFFF, point(0));
    PIXMILL_UNROLL
    for (int block = 1; block < 4; ++block)
        points = _mm512_mask_broadcast_f32x4(points, 0xFU << 4 * block, point(block));
    return F32{points};
#elif HWY_TARGET == HWY_AVX2
    return hn::BitCast(kF32, load_windows(table + offsets[0], table + offsets[4]));
#else
    return load(kF32, table + offsets[0]);
#endif
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
