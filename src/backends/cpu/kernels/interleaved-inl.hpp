// Pixels of three or four words or floats, to and from a vector of each lane. Highway's own functions shuffle within
// blocks, which takes two or three times the operations that AVX-512 needs. Like every Highway header, this is read
// once per target.
#if defined(PIXMILL_CPU_INTERLEAVED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_INTERLEAVED_INL
#undef PIXMILL_CPU_INTERLEAVED_INL
#else
#define PIXMILL_CPU_INTERLEAVED_INL
#endif

#include "backends/cpu/kernels/order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

// A vector for each lane of a pixel. With three, the fourth is idle.
template <class V>
using Four = std::array<V, 4>;

#if PIXMILL_AVX512
// Lane i of the result is lane kSource(i) of the vectors side by side. The third is only read where kSource reaches it.
template <auto kSource, class V>
HWY_INLINE V pick_lanes(V first, V second, V third) {
    using T = hn::TFromV<V>;
    constexpr int kCount = kVectorBytes / sizeof(T);
    static constexpr auto kOrder = tabulate<T, kCount>(kSource);
    constexpr uint32_t kFromThird = [] {
        uint32_t mask = 0;
        for (int at = 0; at < kCount; ++at) mask |= kSource(at) >= 2 * kCount ? 1U << at : 0;
        return mask;
    }();
    const __m512i order = load(kU8, kOrder.data()).raw;
    if constexpr (sizeof(T) == 2) {
        const __m512i two = _mm512_permutex2var_epi16(first.raw, order, second.raw);
        return V{kFromThird == 0 ? two : _mm512_mask_permutexvar_epi16(two, kFromThird, order, third.raw)};
    } else {
        const __m512i two = _mm512_permutex2var_epi32(first.raw, order, second.raw);
        return V{kFromThird == 0 ? two : _mm512_mask_permutexvar_epi32(two, kFromThird, order, third.raw)};
    }
}

// Of kWays vectors of pixels, lane kLane.
template <int kWays, int kLane>
constexpr int unzip_source(int at) {
    return at * kWays + kLane;
}

constexpr int in_order(int pixel) { return pixel; }

// Of the pixels that kWays vectors of kCount lanes make, vector kVector. A pixel comes from lane kLaneOf(pixel).
template <int kWays, int kVector, int kCount, auto kLaneOf = in_order>
constexpr int zip_source(int at) {
    const int place = kVector * kCount + at;
    return place % kWays * kCount + kLaneOf(place / kWays);
}

template <auto kLaneOf, class V>
HWY_INLINE void store_three_from(V first, V second, V third, uint8_t* to) {
    constexpr int kCount = kVectorBytes / sizeof(hn::TFromV<V>);
    store(pick_lanes<zip_source<3, 0, kCount, kLaneOf>>(first, second, third), to);
    store(pick_lanes<zip_source<3, 1, kCount, kLaneOf>>(first, second, third), to + kVectorBytes);
    store(pick_lanes<zip_source<3, 2, kCount, kLaneOf>>(first, second, third), to + 2 * kVectorBytes);
}

template <class V>
HWY_INLINE Two<V> unzip_lanes(V a, V b) {
    return {pick_lanes<unzip_source<2, 0>>(a, b, b), pick_lanes<unzip_source<2, 1>>(a, b, b)};
}

template <class V>
HWY_INLINE Four<V> unzip_four(const Four<V>& v) {
    const auto front = unzip_lanes(v[0], v[1]);
    const auto back = unzip_lanes(v[2], v[3]);
    const auto even = unzip_lanes(front[0], back[0]);
    const auto odd = unzip_lanes(front[1], back[1]);
    return {even[0], odd[0], even[1], odd[1]};
}

template <class V>
HWY_INLINE Two<V> zip_lanes(V a, V b) {
    constexpr int kCount = kVectorBytes / sizeof(hn::TFromV<V>);
    return {pick_lanes<zip_source<2, 0, kCount>>(a, b, b), pick_lanes<zip_source<2, 1, kCount>>(a, b, b)};
}
#endif

template <int kLanes, class D>
HWY_INLINE Four<hn::Vec<D>> load_interleaved(D d, const uint8_t* from) {
    prefetch_ahead<kLanes>(from);
    Four<hn::Vec<D>> v{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
#if PIXMILL_AVX512
    PIXMILL_UNROLL
    for (int at = 0; at < kLanes; ++at) v[at] = opaque(load(d, from + at * kVectorBytes));
    if constexpr (kLanes == 3) {
        return {pick_lanes<unzip_source<3, 0>>(v[0], v[1], v[2]), pick_lanes<unzip_source<3, 1>>(v[0], v[1], v[2]),
                pick_lanes<unzip_source<3, 2>>(v[0], v[1], v[2]), v[3]};
    }
    return unzip_four(v);
#else
    const auto* const lanes = reinterpret_cast<const hn::TFromD<D>*>(from);
    if constexpr (kLanes == 3) hn::LoadInterleaved3(d, lanes, v[0], v[1], v[2]);
    if constexpr (kLanes == 4) hn::LoadInterleaved4(d, lanes, v[0], v[1], v[2], v[3]);
    return v;
#endif
}

// Pixels of 16 bytes, each of which is first shuffled.
HWY_INLINE Four<U32> load_wide_pixels(const uint8_t* from, U8 order) {
    prefetch_ahead<4>(from);
    Four<U32> v;
    PIXMILL_UNROLL
    for (ptrdiff_t at = 0; at < 4; ++at) {
        const U8 pixels = PIXMILL_AVX512 ? load(kU8, from + at * kVectorBytes) : load_blocks(from + 16 * at, 64);
        v[at] = hn::BitCast(kU32, shuffle(pixels, order));
    }
#if PIXMILL_AVX512
    return unzip_four(v);
#else
    const Two<U8> front = zip_blocks<uint32_t>(v[0], v[1]);
    const Two<U8> back = zip_blocks<uint32_t>(v[2], v[3]);
    const Two<U8> lower = zip_blocks<uint64_t>(front[0], back[0]);
    const Two<U8> upper = zip_blocks<uint64_t>(front[1], back[1]);
    return {hn::BitCast(kU32, lower[0]), hn::BitCast(kU32, lower[1]), hn::BitCast(kU32, upper[0]),
            hn::BitCast(kU32, upper[1])};
#endif
}

template <int kLanes, class D>
HWY_INLINE void store_interleaved([[maybe_unused]] D d, const Four<hn::Vec<D>>& v, uint8_t* to) {
    prefetch_ahead<kLanes>(to);
#if PIXMILL_AVX512
    if constexpr (kLanes == 3) {
        store_three_from<in_order>(v[0], v[1], v[2], to);
    } else {
        const auto even = zip_lanes(v[0], v[2]);
        const auto odd = zip_lanes(v[1], v[3]);
        const auto front = zip_lanes(even[0], odd[0]);
        const auto back = zip_lanes(even[1], odd[1]);
        store_all(std::array{as_bytes(front[0]), as_bytes(front[1]), as_bytes(back[0]), as_bytes(back[1])}, to);
    }
#else
    auto* const lanes = reinterpret_cast<hn::TFromD<D>*>(to);
    if constexpr (kLanes == 4) {
        hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, lanes);
    } else if constexpr (sizeof(*lanes) == 2) {
        store_three<2, true>({as_bytes(v[0]), as_bytes(v[1]), as_bytes(v[2])}, to);
    } else {
        hn::StoreInterleaved3(v[0], v[1], v[2], d, lanes);
    }
#endif
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
