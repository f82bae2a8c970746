// Fixed rearrangements of lanes. Shuffles, packs and interleaves act within blocks of 16 bytes, and the rest of these
// functions put the blocks' parts in order. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_ORDER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_ORDER_INL
#undef PIXMILL_CPU_ORDER_INL
#else
#define PIXMILL_CPU_ORDER_INL
#endif

#include <utility>

#include "backends/cpu/fused_kernels.hpp"
#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

constexpr int kBlocks = kVectorBytes / 16;

template <class V>
using Two = std::array<V, 2>;

template <class V>
HWY_INLINE U8 as_bytes(V vector) {
    return hn::BitCast(kU8, vector);
}

template <class V>
HWY_INLINE U16 as_words(V vector) {
    return hn::BitCast(kU16, vector);
}

template <class T, size_t kCount, class Entry>
constexpr std::array<T, kCount> tabulate(Entry entry) {
    std::array<T, kCount> table{};
    for (size_t at = 0; at < kCount; ++at) table[at] = static_cast<T>(entry(static_cast<int>(at)));
    return table;
}

HWY_INLINE U8 in_each_block(const BlockTable& table) { return hn::LoadDup128(kU8, table.data()); }

// At full width, so that an instruction can take it straight from memory when registers run out.
template <BlockTable kTable>
HWY_INLINE U8 in_each_block() {
    static constexpr auto kWhole = tabulate<uint8_t, kVectorBytes>([](int at) { return kTable[at % 16]; });
    return opaque(load(kU8, kWhole.data()));
}

template <class V>
HWY_INLINE V shuffle(V vector, U8 table) {
    return hn::BitCast(hn::DFromV<V>(), hn::TableLookupBytesOr0(as_bytes(vector), table));
}

// Of lanes of kBytes in a block: from the even ones followed by the odd ones to all in order, and back.
template <int kBytes>
constexpr BlockTable kZip =
    tabulate<uint8_t, 16>([](int at) { return at / kBytes % 2 * 8 + at / (2 * kBytes) * kBytes + at % kBytes; });
template <int kBytes>
constexpr BlockTable kUnzip =
    tabulate<uint8_t, 16>([](int at) { return at % 8 / kBytes * 2 * kBytes + at / 8 * kBytes + at % kBytes; });

// Interleaves lanes of type T within each block: the blocks' lower halves, then their upper ones.
template <class T, class V>
HWY_INLINE Two<U8> zip_blocks(V a, V b) {
    const hn::ScalableTag<T> d;
    return {as_bytes(hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b))),
            as_bytes(hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b)))};
}

using LaneOrder = std::array<int32_t, kVectorBytes / 4>;

template <class V>
HWY_INLINE V permute(V vector, const LaneOrder& order) {
    const auto indices = hn::SetTableIndices(kI32, order.data());
    return hn::BitCast(hn::DFromV<V>(), hn::TableLookupLanes(hn::BitCast(kI32, vector), indices));
}

// Deals the vector's kParts equal parts out, so that each block has a piece of each. Interleaving within blocks then
// gives whole vectors in order.
template <int kParts, class V>
HWY_INLINE V spread(V vector) {
    constexpr int kPiece = 4 / kParts;
    static constexpr auto kOrder = tabulate<int32_t, kVectorBytes / 4>(
        [](int at) { return (at % 4 / kPiece * kBlocks + at / 4) * kPiece + at % kPiece; });
    if constexpr (kBlocks == 1) return vector;
    return permute(vector, kOrder);
}

// Undoes spread, as is needed after packing within blocks.
template <int kParts, class V>
HWY_INLINE V collect(V vector) {
    constexpr int kPiece = 4 / kParts;
    static constexpr auto kOrder = tabulate<int32_t, kVectorBytes / 4>(
        [](int at) { return at / kPiece % kBlocks * 4 + at / kPiece / kBlocks * kPiece + at % kPiece; });
#if HWY_TARGET == HWY_AVX2
    if constexpr (kParts == 2) return V{_mm256_permute4x64_epi64(vector.raw, 0xD8)};
#endif
    if constexpr (kBlocks == 1) return vector;
    return permute(vector, kOrder);
}

// Interleaves the lanes of two whole vectors.
template <class T, class V>
HWY_INLINE Two<U8> zip(V a, V b) {
#if HWY_TARGET == HWY_AVX2
    auto [lower, upper] = zip_blocks<T>(a, b);
    return {hn::ConcatLowerLower(kU8, upper, lower), hn::ConcatUpperUpper(kU8, upper, lower)};
#else
    return zip_blocks<T>(spread<2>(a), spread<2>(b));
#endif
}

// Of two vectors' blocks, the even ones and the odd ones. Packing these within blocks keeps their lanes in order.
HWY_INLINE Two<U8> load_alternate_blocks(const uint8_t* from) {
#if PIXMILL_AVX512
    const __m512i first = load(kU8, from).raw;
    const __m512i second = load(kU8, from + kVectorBytes).raw;
    return {U8{_mm512_maskz_shuffle_i64x2(0xFF, first, second, 0x88)},
            U8{_mm512_maskz_shuffle_i64x2(0xFF, first, second, 0xDD)}};
#else
    return {load_windows(from, from + 32), load_windows(from + 16, from + 48)};
#endif
}

// Reads two vectors and shuffles their blocks. Gives the blocks' first 8 bytes in order, and their last 8.
HWY_INLINE Two<U8> load_halves_of_blocks(const uint8_t* from, U8 table) {
#if PIXMILL_AVX512
    const __m512i first = shuffle(load(kU8, from), table).raw;
    const __m512i second = shuffle(load(kU8, from + kVectorBytes), table).raw;
    return {U8{_mm512_permutex2var_epi64(first, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), second)},
            U8{_mm512_permutex2var_epi64(first, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), second)}};
#else
    Two<U8> blocks = load_alternate_blocks(from);
    return zip_blocks<uint64_t>(shuffle(blocks[0], table), shuffle(blocks[1], table));
#endif
}

// Half a vector of bytes, each as the high byte of a word.
HWY_INLINE U16 load_as_high_bytes(const uint8_t* from) {
#if HWY_TARGET == HWY_AVX2
    static constexpr auto kHigh = tabulate<uint8_t, 32>([](int at) { return at % 2 == 0 ? kNoByte : at / 2; });
    return as_words(shuffle(hn::LoadDup128(kU8, from), load(kU8, kHigh.data())));
#else
    return hn::ShiftLeft<8>(hn::PromoteTo(kU16, load(hn::Half<decltype(kU8)>(), from)));
#endif
}

// The even bytes and the odd ones, likewise.
HWY_INLINE Two<U16> as_high_bytes(U8 bytes) {
    return {hn::ShiftLeft<8>(as_words(bytes)), hn::And(as_words(bytes), opaque(hn::Set(kU16, 0xFF00)))};
}

// The vector that starts kBytes into `first` and runs on into `second`; kBytes is within a block of either end.
template <int kBytes, class V>
HWY_INLINE V slide(V first, V second) {
    constexpr bool kNearFirst = kBytes < 16;
#if PIXMILL_AVX512
    const V between{_mm512_maskz_alignr_epi64(0xFF, second.raw, first.raw, kNearFirst ? 2 : 6)};
#elif HWY_TARGET == HWY_AVX2
    const V between{_mm256_permute2x128_si256(first.raw, second.raw, 0x21)};
#else
    const V between = second;
#endif
    const hn::DFromV<V> d;
    return hn::CombineShiftRightBytes<kBytes % 16>(d, kNearFirst ? between : second, kNearFirst ? first : between);
}

// Pairs of bytes from half a vector of each, and back.
HWY_INLINE U8 load_zipped(const uint8_t* first, const uint8_t* second) {
    return as_bytes(hn::Or(hn::PromoteTo(kU16, load(hn::Half<decltype(kU8)>(), first)), load_as_high_bytes(second)));
}

HWY_INLINE void store_unzipped(U8 pairs, uint8_t* first, uint8_t* second) {
    const hn::Half<decltype(kU8)> half;
    const U8 bytes = collect<2>(shuffle(pairs, in_each_block<kUnzip<1>>()));
    store(hn::LowerHalf(half, bytes), first);
    store(hn::UpperHalf(half, bytes), second);
}

// The same after spread<4>. On AMD's cores, one permute after another would hold up all else.
HWY_INLINE void store_spread_unzipped(U8 pairs, uint8_t* first, uint8_t* second) {
#if HWY_TARGET == HWY_AVX2
    const hn::Half<decltype(kU16)> half;
    const U16 blocks = as_words(shuffle(pairs, in_each_block<kUnzip<1>>()));
    store(hn::InterleaveLower(half, hn::LowerHalf(half, blocks), hn::UpperHalf(half, blocks)), first);
    store(hn::InterleaveUpper(half, hn::LowerHalf(half, blocks), hn::UpperHalf(half, blocks)), second);
#else
    store_unzipped(collect<4>(pairs), first, second);
#endif
}

// Of each block of `a` and then of `b`, the even 32-bit lanes, or the odd ones.
HWY_INLINE I16 even_lanes(I16 a, I16 b) {
#ifdef PIXMILL_X86
    return hn::BitCast(kI16, F32{PIXMILL_X86(shuffle_ps)(hn::BitCast(kF32, a).raw, hn::BitCast(kF32, b).raw, 0x88)});
#else
    return hn::BitCast(kI16, hn::ConcatEven(kI32, hn::BitCast(kI32, b), hn::BitCast(kI32, a)));
#endif
}

HWY_INLINE I16 odd_lanes(I16 a, I16 b) {
#ifdef PIXMILL_X86
    return hn::BitCast(kI16, F32{PIXMILL_X86(shuffle_ps)(hn::BitCast(kF32, a).raw, hn::BitCast(kF32, b).raw, 0xDD)});
#else
    return hn::BitCast(kI16, hn::ConcatOdd(kI32, hn::BitCast(kI32, b), hn::BitCast(kI32, a)));
#endif
}

// For the result of odd_lanes, the lanes that come before each in the picture. Lane 0 of `carry` holds the one
// before the first, from call to call.
HWY_INLINE I16 preceding_odd_lanes(I16 odd, I16& carry) {
    static constexpr auto kToNext = tabulate<int32_t, kVectorBytes / 4>([](int at) {
        constexpr int kCount = kVectorBytes / 4;
        const int before = (at % 4 / 2 * kCount / 2 + at / 4 * 2 + at % 2 + kCount - 1) % kCount;
        return before % (kCount / 2) / 2 * 4 + before / (kCount / 2) * 2 + before % 2;
    });
    const I16 moved = permute(odd, kToNext);
#if HWY_TARGET == HWY_AVX2
    return I16{_mm256_blend_epi32(moved.raw, std::exchange(carry, moved).raw, 1)};
#else
    return hn::IfThenElse(hn::FirstN(kI16, 2), std::exchange(carry, moved), moved);
#endif
}

// The high half of each lane of `even`, and beside it that of `odd`.
HWY_INLINE I16 high_halves(I32 even, I32 odd) {
    return hn::OddEven(hn::BitCast(kI16, odd), hn::BitCast(kI16, hn::ShiftRight<16>(even)));
}

template <size_t kCount>
HWY_INLINE void store_all(const std::array<U8, kCount>& vectors, uint8_t* to) {
    PIXMILL_UNROLL
    for (size_t index = 0; index < kCount; ++index) store(vectors[index], to + index * kVectorBytes);
}

#if !PIXMILL_AVX512
// The first block of each vector, then the second of each. Stores move them for less than shuffles would.
template <size_t kCount>
HWY_INLINE void store_by_blocks(std::array<U8, kCount> vectors, uint8_t* to, ptrdiff_t spacing = 16 * kCount) {
    PIXMILL_UNROLL
    for (size_t index = 0; index < kCount * kBlocks; ++index) {
        store_window(vectors[index % kCount], index / kCount, to + index / kCount * spacing + index % kCount * 16);
    }
}
#endif

// Undoes load_alternate_blocks.
HWY_INLINE void store_alternate_blocks(Two<U8> blocks, uint8_t* to) {
#if PIXMILL_AVX512
    store_all(
        Two<U8>{
            U8{_mm512_permutex2var_epi64(blocks[0].raw, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), blocks[1].raw)},
            U8{_mm512_permutex2var_epi64(blocks[0].raw, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), blocks[1].raw)}},
        to);
#else
    store_by_blocks(blocks, to);
#endif
}

// A vector whose blocks lie `spacing` bytes apart.
HWY_INLINE U8 load_blocks(const uint8_t* from, ptrdiff_t spacing) {
#if PIXMILL_AVX512
    const auto block = [&](int index) HWY_ATTR {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + index * spacing));
    };
    const __m512i first_two =
        _mm512_mask_broadcast_i32x4(_mm512_maskz_broadcast_i32x4(0xFFFF, block(0)), 0x00F0, block(1));
    return U8{_mm512_mask_broadcast_i32x4(_mm512_mask_broadcast_i32x4(first_two, 0x0F00, block(2)), 0xF000, block(3))};
#else
    return load_windows(from, from + (kBlocks - 1) * spacing);
#endif
}

// Pixels of four bytes from a vector of each.
HWY_INLINE void store_four(std::array<U8, 4> bytes, uint8_t* to) {
#if HWY_TARGET != HWY_AVX2
    PIXMILL_UNROLL
    for (U8& component : bytes) component = spread<4>(component);
#endif
    auto front = zip_blocks<uint8_t>(bytes[0], bytes[1]);
    auto back = zip_blocks<uint8_t>(bytes[2], bytes[3]);
    auto [a, b] = zip_blocks<uint16_t>(front[0], back[0]);
    auto [c, d] = zip_blocks<uint16_t>(front[1], back[1]);
#if HWY_TARGET == HWY_AVX2
    store_by_blocks(std::array{a, b, c, d}, to);
#else
    store_all(std::array{a, b, c, d}, to);
#endif
}

// Three blocks of pixels hold each component's lanes at places that differ modulo 16. So one shuffle of each component
// serves all three, and they differ only in which they take where.
template <int kLaneBytes, bool kZipped, int kComponent>
constexpr BlockTable kToThirds = tabulate<uint8_t, 16>([](int at) {
    while (at / kLaneBytes % 3 != kComponent) at += 16;
    const int byte = at / (3 * kLaneBytes) * kLaneBytes + at % kLaneBytes;
    return kZipped ? byte : kZip<kLaneBytes>[byte];
});

template <int kLaneBytes, int kThird>
constexpr BlockTable kThirdMask =
    tabulate<uint8_t, 16>([](int at) { return at / kLaneBytes % 3 == kThird ? 0xFF : 0; });

// Pixels of three lanes from a vector of each. Unless kZipped, each block has its even lanes and then its odd ones.
template <int kLaneBytes, bool kZipped>
HWY_INLINE void store_three(const std::array<U8, 3>& lanes, uint8_t* to, [[maybe_unused]] ptrdiff_t spacing = 48) {
    std::array placed{shuffle(lanes[0], in_each_block<kToThirds<kLaneBytes, kZipped, 0>>()),
                      shuffle(lanes[1], in_each_block<kToThirds<kLaneBytes, kZipped, 1>>()),
                      shuffle(lanes[2], in_each_block<kToThirds<kLaneBytes, kZipped, 2>>())};
    const auto block = [&](int index) HWY_ATTR {
        const int first = index * 16 / kLaneBytes;
        return select_bytes(
            in_each_block<kThirdMask<kLaneBytes, 0>>(), placed[first % 3],
            select_bytes(in_each_block<kThirdMask<kLaneBytes, 1>>(), placed[(first + 1) % 3], placed[(first + 2) % 3]));
    };
    const U8 a = block(0);
    const U8 b = block(1);
    const U8 c = block(2);
#if PIXMILL_AVX512
    const auto mix = [&](__m512i order, __mmask8 from_c) HWY_ATTR {
        return U8{_mm512_mask_permutexvar_epi64(_mm512_permutex2var_epi64(a.raw, order, b.raw), from_c, order, c.raw)};
    };
    store_all(std::array{mix(_mm512_setr_epi64(0, 1, 8, 9, 0, 1, 2, 3), 0x30),
                         mix(_mm512_setr_epi64(10, 11, 2, 3, 4, 5, 12, 13), 0x0C),
                         mix(_mm512_setr_epi64(4, 5, 6, 7, 14, 15, 6, 7), 0xC3)},
              to);
#else
    store_by_blocks(std::array{a, b, c}, to, spacing);
#endif
}

// A quarter of an iteration's pixels. Each block holds four, from the place that pixel_start gives.
template <int kPixelBytes>
HWY_INLINE U8 load_pixels(const uint8_t* iteration, int quarter) {
    const uint8_t* const from = iteration + quarter * kVectorBytes / 4 * kPixelBytes;
    if constexpr (kPixelBytes == 4) return load(kU8, from);
        // The last quarter is read from further left, so as not to reach past the iteration.
#if PIXMILL_AVX512
    static constexpr auto kFromStart = tabulate<int32_t, 16>([](int at) { return at / 4 * 3 + at % 4; });
    static constexpr auto kFromEnd = tabulate<int32_t, 16>([](int at) { return (4 + at / 4 * 3 + at % 4) % 16; });
    return quarter < 3 ? permute(load(kU8, from), kFromStart) : permute(load(kU8, from - 16), kFromEnd);
#elif HWY_TARGET == HWY_AVX2
    return load_windows(from, from + 8);
#else
    return quarter < 3 ? load(kU8, from) : hn::ShiftRightBytes<4>(kU8, load(kU8, from - 4));
#endif
}

constexpr int pixel_start(int pixel, int pixel_bytes) {
    return pixel % 4 * pixel_bytes + (HWY_TARGET == HWY_AVX2 && pixel_bytes == 3 && pixel >= 4 ? 4 : 0);
}

// Indices that pick the same four bytes from each pixel that load_pixels gives.
template <int kPixelBytes>
HWY_INLINE U8 in_each_pixel(const std::array<uint8_t, 4>& picks) {
    static constexpr auto kStarts =
        tabulate<uint8_t, kVectorBytes>([](int at) { return pixel_start(at / 4, kPixelBytes); });
    return hn::Add(load(kU8, kStarts.data()), as_bytes(hn::Set(kU32, std::bit_cast<uint32_t>(picks))));
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
