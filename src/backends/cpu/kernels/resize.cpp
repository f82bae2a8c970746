// Sums of rows and of columns, and the transposition between them. Floats never use MulAdd, which rounds once on some
// targets.
#define PIXMILL_AVX512_TARGET (HWY_AVX3 | HWY_AVX3_DL)  // The second multiplies and adds in one instruction.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/resize.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/block_sums-inl.hpp"
#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/order-inl.hpp"
#include "backends/cpu/kernels/picks-inl.hpp"
#include "backends/cpu/resize_kernels.hpp"
#include "plan/resampling.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE I16 load_weight_pair(const int16_t* weights) {
    int32_t pair = 0;
    std::memcpy(&pair, weights, sizeof(pair));
    return hn::BitCast(kI16, hn::Set(kI32, pair));
}

enum class Words { none, low, high };

// A count of 0 stands for any, and only that takes batches.
template <Words kWords, int kPairs>
HWY_NOINLINE void sum_row_pairs(const RowSum& job) {
    constexpr int kLaneBytes = kWords == Words::none ? 1 : 2;
    const RowSum sum = job;  // So that no store can seem to change it.
    const auto* const weights = static_cast<const int16_t*>(sum.weights);
    const I32 bias = hn::Set(kI32, sum.bias);
    const U16 aligner = hn::Set(
        kU16, static_cast<uint16_t>(kWords == Words::low ? UINT16_MAX >> sum.spare_bits : 0x10000 >> sum.spare_bits));
    RightShift shift(sum.shift);
    std::array<const uint8_t*, size_t{2} * kPairs> rows;
    std::array<I16, kPairs> pairs;
    PIXMILL_UNROLL
    for (ptrdiff_t tap = 0; tap < 2 * kPairs; ++tap) {
        rows[tap] = sum.rows[tap];
        pairs[tap / 2] = load_weight_pair(weights + tap / 2 * 2);
    }
    uint8_t* kept = sum.sums;
    for (ptrdiff_t next = sum.first; next < sum.end; next += kVectorBytes, kept += 4 * kVectorBytes) {
        const ptrdiff_t lane = std::min(next, sum.last_iteration);
        std::array sums{bias, bias, bias, bias};
        const auto add = [&](const uint8_t* first, const uint8_t* second, I16 pair) PIXMILL_LAMBDA {
            Two<Two<U8>> words;
            if constexpr (kWords == Words::none) {
                Two<U8> bytes = zip_blocks<uint8_t>(load(kU8, first + lane), load(kU8, second + lane));
                words = {zip_blocks<uint8_t>(bytes[0], hn::Zero(kU8)), zip_blocks<uint8_t>(bytes[1], hn::Zero(kU8))};
            } else {
                const auto codes = [&](const uint8_t* row, int half) PIXMILL_LAMBDA {
                    const U16 stored = load(kU16, row + 2 * lane + half * kVectorBytes);
                    return kWords == Words::low ? hn::And(stored, aligner) : multiply_high(stored, aligner);
                };
                words = {zip_blocks<uint16_t>(codes(first, 0), codes(second, 0)),
                         zip_blocks<uint16_t>(codes(first, 1), codes(second, 1))};
            }
            PIXMILL_UNROLL
            for (int at = 0; at < 4; ++at)
                sums[at] = opaque(add_pairs(sums[at], hn::BitCast(kI16, words[at / 2][at % 2]), pair));
        };
        PIXMILL_UNROLL
        for (ptrdiff_t at = 0; at < kLaneBytes * kVectorBytes; at += kLineBytes) {
            for (const uint8_t* row : sum.next_rows) hwy::Prefetch(row + kLaneBytes * lane + at);
        }
        if constexpr (kPairs != 0) {
            PIXMILL_UNROLL
            for (size_t pair = 0; pair < kPairs; ++pair) add(rows[2 * pair], rows[2 * pair + 1], pairs[pair]);
        } else {
            if (HWY_UNLIKELY(sum.resumes)) {
                PIXMILL_UNROLL
                for (int at = 0; at < 4; ++at) sums[at] = load(kI32, kept + at * kVectorBytes);
            }
            PIXMILL_TWICE
            for (ptrdiff_t tap = 0; tap < sum.taps; tap += 2)
                add(sum.rows[tap], sum.rows[tap + 1], load_weight_pair(weights + tap));
            if (HWY_UNLIKELY(!sum.finishes)) {
                PIXMILL_UNROLL
                for (int at = 0; at < 4; ++at) store(sums[at], kept + at * kVectorBytes);
                continue;
            }
        }
        Two<U8> results{as_bytes(narrow_signed_blocks(shift(sums[0]), shift(sums[1]))),
                        as_bytes(narrow_signed_blocks(shift(sums[2]), shift(sums[3])))};
        if constexpr (kWords == Words::none) {
            store_alternate_blocks(results, sum.to + 2 * (lane - sum.first));
        } else {
            store_all(results, sum.to + 2 * (lane - sum.first));
        }
    }
}

// Where every weight is a small multiple of 1 << idle_bits, and the shift rounds nothing. The sums wrap in words.
template <int kPairs>
HWY_NOINLINE void sum_byte_pairs(const RowSum& job, int idle_bits) {
    const RowSum sum = job;
    const auto* const weights = static_cast<const int16_t*>(sum.weights);
    const I16 factor = hn::Set(kI16, static_cast<int16_t>(1 << (idle_bits - sum.shift)));
    const I16 bias = hn::Set(kI16, static_cast<int16_t>(sum.bias >> sum.shift));
    std::array<const uint8_t*, size_t{2} * kPairs> rows;
    std::array<U8, kPairs> pairs;
    PIXMILL_UNROLL
    for (ptrdiff_t tap = 0; tap < 2 * kPairs; tap += 2) {
        rows[tap] = sum.rows[tap];
        rows[tap + 1] = sum.rows[tap + 1];
        const int pair = (weights[tap] >> idle_bits & 0xFF) | (weights[tap + 1] >> idle_bits & 0xFF) << 8;
        pairs[tap / 2] = as_bytes(hn::Set(kU16, static_cast<uint16_t>(pair)));
    }
    for (ptrdiff_t next = sum.first; next < sum.end; next += kVectorBytes) {
        const ptrdiff_t lane = std::min(next, sum.last_iteration);
        for (const uint8_t* row : sum.next_rows) hwy::Prefetch(row + lane);
        Two<I16> sums{hn::Zero(kI16), hn::Zero(kI16)};
        PIXMILL_UNROLL
        for (size_t pair = 0; pair < kPairs; ++pair) {
            const Two<U8> bytes =
                zip_blocks<uint8_t>(load(kU8, rows[2 * pair] + lane), load(kU8, rows[2 * pair + 1] + lane));
            sums = {hn::Add(sums[0], multiply_pairs(bytes[0], pairs[pair])),
                    hn::Add(sums[1], multiply_pairs(bytes[1], pairs[pair]))};
        }
        store_alternate_blocks(
            {as_bytes(hn::Add(hn::Mul(sums[0], factor), bias)), as_bytes(hn::Add(hn::Mul(sums[1], factor), bias))},
            sum.to + 2 * (lane - sum.first));
    }
}

// As sum_byte_pairs takes them, if it can.
[[maybe_unused]] std::optional<int> idle_bits_of(const RowSum& sum) {
    const std::span weights(static_cast<const int16_t*>(sum.weights), sum.taps);
    unsigned all = 0;
    for (const int16_t weight : weights) all |= static_cast<unsigned>(weight);
    const int bits = std::countr_zero(all);
    if (bits < sum.shift) return std::nullopt;
    for (size_t tap = 0; tap < weights.size(); tap += 2) {
        const int first = std::abs(weights[tap]) >> bits;
        const int second = std::abs(weights[tap + 1]) >> bits;
        if (first + second > 128 || std::max(first, second) > INT8_MAX) return std::nullopt;
    }
    return bits;
}

template <Words kWords>
void sum_code_rows(const RowSum& sum) {
    if constexpr (kFuses) {
        if (kWords == Words::none && !sum.resumes && sum.finishes && sum.taps <= 4) {
            if (const std::optional<int> bits = idle_bits_of(sum))
                return (sum.taps == 2 ? sum_byte_pairs<1> : sum_byte_pairs<2>)(sum, *bits);
        }
        constexpr std::array kByPairs{sum_row_pairs<kWords, 1>, sum_row_pairs<kWords, 2>, sum_row_pairs<kWords, 3>,
                                      sum_row_pairs<kWords, 4>};
        if (!sum.resumes && sum.finishes && sum.taps / 2 <= std::ssize(kByPairs))
            return kByPairs[sum.taps / 2 - 1](sum);
    }
    sum_row_pairs<kWords, 0>(sum);
}

// An iteration's lanes as floats. Codes keep their place in the word, and have their blocks in the order of zip_blocks.
template <Lanes kFrom>
HWY_INLINE std::array<F32, 4> load_iteration(const uint8_t* from, U16 mask, F32 offsets) {
    std::array<F32, 4> floats;
    PIXMILL_UNROLL
    for (int at = 0; at < 4; ++at) {
        if constexpr (kFrom == Lanes::bytes) {
            floats[at] = codes_to_floats(load_as_high_bytes(from + at / 2 * kVectorBytes / 2), at % 2, offsets);
        } else if constexpr (kFrom == Lanes::codes) {
            floats[at] = codes_to_floats(hn::And(load(kU16, from + at / 2 * kVectorBytes), mask), at % 2, offsets);
        } else {
            floats[at] = load_finite<kFrom>(from + at * kVectorBytes);
        }
    }
    return floats;
}

template <Lanes kFrom>
void sum_float_rows(const RowSum& job) {
    const RowSum sum = job;
    const auto* const weights = static_cast<const float*>(sum.weights);
    const U16 mask = hn::Set(kU16, sum.mask);
    const F32 offsets = hn::Add(hn::LoadDup128(kF32, sum.zeros.data()), hn::Set(kF32, kCodeBase));
    ptrdiff_t ahead = sum.first / kVectorBytes * sum.next_advance;
    uint8_t* kept = sum.sums;
    for (ptrdiff_t next = sum.first; next < sum.end; next += kVectorBytes, kept += 4 * kVectorBytes) {
        for (; ahead < (next / kVectorBytes + 1) * sum.next_advance; ahead += kLineBytes) {
            for (const uint8_t* row : sum.next_rows) prefetch(reinterpret_cast<const std::byte*>(row + ahead));
        }
        const ptrdiff_t lane = std::min(next, sum.last_iteration);
        const auto products = [&](ptrdiff_t tap) PIXMILL_LAMBDA {
            std::array floats = load_iteration<kFrom>(sum.rows[tap] + lane * lane_bytes(kFrom), mask, offsets);
            PIXMILL_UNROLL
            for (F32& value : floats) value = hn::Mul(value, hn::Set(kF32, weights[tap]));
            return floats;
        };
        std::array sums = products(0);
        if (HWY_UNLIKELY(sum.resumes)) {
            PIXMILL_UNROLL
            for (int at = 0; at < 4; ++at) sums[at] = hn::Add(load(kF32, kept + at * kVectorBytes), sums[at]);
        }
        for (ptrdiff_t tap = 1; tap < sum.taps; ++tap) {
            std::array more = products(tap);
            PIXMILL_UNROLL
            for (int at = 0; at < 4; ++at) sums[at] = hn::Add(sums[at], more[at]);
        }
        uint8_t* const to = sum.finishes ? sum.to + 4 * (lane - sum.first) : kept;
        PIXMILL_UNROLL
        for (int at = 0; at < 4; at += 2) {
            Two<U8> both{as_bytes(sums[at]), as_bytes(sums[at + 1])};
            if (kFrom <= Lanes::codes && sum.finishes) {
                store_alternate_blocks(both, to + at * kVectorBytes);
            } else {
                store_all(both, to + at * kVectorBytes);
            }
        }
    }
}

// A count of 0 stands for any.
template <bool kBytes, int kPairs>
HWY_NOINLINE void sum_column_pairs(const ColumnSum& job) {
    const ColumnSum sum = job;
    const int pairs = kPairs == 0 ? sum.taps : kPairs;
    const I32 half = hn::Set(kI32, (1 << sum.shift) / 2);
    const I16 lowest = hn::Set(kI16, static_cast<int16_t>(-(1 << (sum.depth - 1))));
    const I16 highest = hn::Not(lowest);
    RightShift shift(sum.shift);
    const auto result_of = [&](const PairedEntry& entry) PIXMILL_LAMBDA {
        const uint8_t* column = sum.columns + (entry.offset - sum.first_column);
        const int16_t* const weights = static_cast<const int16_t*>(sum.weights) + entry.weights;
        Two<I32> sums{half, half};
        HWY_UNROLL(5)
        for (ptrdiff_t pair = 0; pair < pairs; ++pair, column += sum.column_stride) {
            const I16 weight = load_weight_pair(weights + 2 * pair);
            sums = {add_pairs(sums[0], load(kI16, column), weight),
                    add_pairs(sums[1], load(kI16, column + kVectorBytes), weight)};
        }
        return narrow_signed_blocks(shift(sums[0]), shift(sums[1]));
    };
    uint8_t* to = sum.to;
    for (const PairedEntry* entry = sum.entries; entry < sum.entries + sum.count;
         entry += kBytes ? 2 : 1, to += sum.to_stride) {
        if constexpr (kBytes) {
            const U8 bytes = narrow_signed_blocks(result_of(entry[0]), result_of(entry[1]));
            store(hn::Xor(shuffle(bytes, in_each_block<kZip<1>>()), opaque(hn::Set(kU8, 0x80))), to);
        } else {
            store(hn::Sub(hn::Min(hn::Max(result_of(*entry), lowest), highest), lowest), to);
        }
    }
}

template <bool kBytes>
void sum_code_columns(const ColumnSum& sum) {
    if constexpr (kFuses) {
        constexpr std::array kByPairs{sum_column_pairs<kBytes, 1>, sum_column_pairs<kBytes, 2>,
                                      sum_column_pairs<kBytes, 3>, sum_column_pairs<kBytes, 4>,
                                      sum_column_pairs<kBytes, 5>};
        if (sum.taps <= std::ssize(kByPairs)) return kByPairs[sum.taps - 1](sum);
    }
    sum_column_pairs<kBytes, 0>(sum);
}

// Two outputs at a time, since each sum waits for its own last addition. A count of 0 stands for any.
template <int kTaps>
HWY_INLINE void sum_columns_apart(const ColumnSum& sum, ptrdiff_t column_stride) {
    const ptrdiff_t taps = kTaps == 0 ? sum.taps : kTaps;
    for (int entry = 0; entry < sum.count; entry += 2) {
        const std::array entries{entry, std::min(entry + 1, sum.count - 1)};
        std::array<const uint8_t*, 2> columns;
        std::array<const float*, 2> weights;
        PIXMILL_UNROLL
        for (int which = 0; which < 2; ++which) {
            columns[which] = sum.columns + (sum.firsts[entries[which]] - sum.first_column) * column_stride;
            weights[which] = static_cast<const float*>(sum.weights) + sum.phases[entries[which]] * taps;
        }
        const auto product = [&](ptrdiff_t tap, int at) PIXMILL_LAMBDA {
            return hn::Mul(load(kF32, columns[at / 2] + tap * column_stride + at % 2 * kVectorBytes),
                           hn::Set(kF32, weights[at / 2][tap]));
        };
        std::array sums{product(0, 0), product(0, 1), product(0, 2), product(0, 3)};
        HWY_UNROLL(5)
        for (ptrdiff_t tap = 1; tap < taps; ++tap) {
            PIXMILL_UNROLL
            for (int at = 0; at < 4; ++at) sums[at] = hn::Add(sums[at], product(tap, at));
        }
        PIXMILL_UNROLL
        for (int at = 0; at < 4; ++at)
            store(sums[at], sum.to + entries[at / 2] * sum.to_stride + at % 2 * kVectorBytes);
    }
}

// A plane's columns follow each other, and with that known the taps need no registers for their addresses.
template <int kTaps>
HWY_NOINLINE void sum_column_taps(const ColumnSum& job) {
    const ColumnSum sum = job;
    if (kFuses && sum.column_stride == 2 * kVectorBytes) return sum_columns_apart<kTaps>(sum, 2 * kVectorBytes);
    sum_columns_apart<kTaps>(sum, sum.column_stride);
}

void sum_float_columns(const ColumnSum& sum) {
    if constexpr (kFuses) {
        constexpr std::array kByTaps{sum_column_taps<2>, sum_column_taps<3>, sum_column_taps<4>, sum_column_taps<5>,
                                     sum_column_taps<6>};
        if (sum.taps >= 2 && sum.taps - 2 < std::ssize(kByTaps)) return kByTaps[sum.taps - 2](sum);
    }
    sum_column_taps<0>(sum);
}

// Interleaving the first half of the vectors with the second, once for each bit of their count, transposes every block.
template <class Element, size_t kCount>
HWY_INLINE std::array<U8, kCount> interleaved(const std::array<U8, kCount>& vectors) {
    std::array<U8, kCount> result;
    HWY_UNROLL(8)
    for (size_t at = 0; at < kCount / 2; ++at) {
        Two<U8> both = zip_blocks<Element>(vectors[at], vectors[at + kCount / 2]);
        result[2 * at] = both[0];
        result[2 * at + 1] = both[1];
    }
    return result;
}

template <class Element, int kBlendDistance = 0>
HWY_NOINLINE void transpose(const TransposeJob& job) {
    constexpr ptrdiff_t kCount = 16 / sizeof(Element);
    const TransposeJob columns = job;
    const bool reorders = kCount == 4 && columns.order != nullptr;
    const U8 order = reorders ? in_each_block(*columns.order) : hn::Zero(kU8);
    specialised_if(reorders, [&]() PIXMILL_LAMBDA {
        const uint8_t* from = columns.from;
        uint8_t* to = columns.to;
        [[maybe_unused]] std::array<U8, 4> before{order, order, order, order};  // The first blends mean nothing.
        for (int window = 0; window < columns.windows; ++window, from += columns.advance) {
            std::array<U8, kCount> vectors;
            HWY_UNROLL(16)
            for (ptrdiff_t row = 0; row < kCount; ++row) {
                vectors[row] = load_blocks(from + row * columns.from_stride, kCount * columns.from_stride);
                if (reorders) vectors[row] = shuffle(vectors[row], order);
            }
            HWY_UNROLL(4)
            for (int bit = 1; bit < kCount; bit *= 2) vectors = interleaved<Element>(vectors);
            HWY_UNROLL(16)
            for (ptrdiff_t column = 0; column < kCount; ++column, to += columns.to_stride) {
                store(vectors[column], to);
                if constexpr (kBlendDistance != 0) {
                    const U8 earlier = std::exchange(before[column % kBlendDistance], vectors[column]);
                    store(hn::OddEven(as_words(earlier), as_words(vectors[column])), to + 2 * kVectorBytes);
                }
            }
        }
    });
}

void transpose_fours(const TransposeJob& job) {
    constexpr std::array kByDistance{transpose<uint32_t>, transpose<uint32_t, 1>, transpose<uint32_t, 2>,
                                     transpose<uint32_t, 4>};
    kByDistance[std::min(job.blend_distance, 3)](job);
}

using HalvedRows = std::array<const uint8_t*, Halving::kMostTaps>;

template <int kRows, int kPairs>
HWY_NOINLINE void halve_taps(const Halving& halving, const HalvedRows& from, uint8_t* to) {
    const HalvedRows rows = from;
    const ptrdiff_t lanes = halving.lanes;
    const ptrdiff_t bytes = (halving.entries.right - halving.entries.left) * lanes;
    const U8 order = in_each_block(halving.order);
    const I16 divisor = hn::Set(kI16, static_cast<int16_t>(1 << (15 - halving.bits)));
    std::array<U8, size_t{kRows} * kPairs> weights;
    PIXMILL_UNROLL
    for (size_t at = 0; at < weights.size(); ++at) {
        const uint8_t* const pair = &halving.weights[at / kPairs][at % kPairs * 2];
        weights[at] = as_bytes(hn::Set(kU16, static_cast<uint16_t>(pair[0] | pair[1] << 8)));
    }
    const auto codes = [&](ptrdiff_t start) PIXMILL_LAMBDA {
        I16 sums = hn::Zero(kI16);
        PIXMILL_UNROLL
        for (int at = 0; at < kRows * kPairs; ++at) {
            if (at % kPairs == 0 && at / kPairs >= kRows - 2) prefetch_ahead<1>(rows[at / kPairs] + start);
            const U8 pixels = load(kU8, rows[at / kPairs] + start + at % kPairs * 2 * lanes);
            sums = hn::Add(sums, multiply_pairs(lanes == 1 ? pixels : shuffle(pixels, order), weights[at]));
        }
        return hn::MulFixedPoint15(sums, divisor);
    };
    specialised_if(lanes == 1, [&]() PIXMILL_LAMBDA {
        for (ptrdiff_t next = 0; next < bytes; next += kVectorBytes) {
            const ptrdiff_t at = std::min(next, bytes - kVectorBytes);
            store(collect<2>(narrow_blocks(codes(2 * at), codes(2 * at + kVectorBytes))), to + at);
        }
    });
}

void halve(const Halving& halving, const HalvedRows& rows, uint8_t* to) {
    constexpr std::array kByTaps{halve_taps<2, 1>, halve_taps<2, 2>, halve_taps<4, 1>, halve_taps<4, 2>};
    kByTaps[halving.rows - 2 + halving.pairs - 1](halving, rows, to);
}

void to_opacity(const uint8_t* alpha, float scale, float bias, ptrdiff_t count, uint8_t* to) {
    for (ptrdiff_t at = 0; at < 4 * count; at += kVectorBytes)
        store(opacity_of(load(kF32, alpha + at), scale, bias), to + at);
}

void limit(float low, float high, ptrdiff_t count, uint8_t* values) {
    for (ptrdiff_t at = 0; at < 4 * count; at += kVectorBytes)
        store(hn::Min(hn::Max(load(kF32, values + at), hn::Set(kF32, low)), hn::Set(kF32, high)), values + at);
}

void invert(uint8_t* divisors, ptrdiff_t count) {
    const F32 least = hn::Set(kF32, kLeastDivisor);
    for (ptrdiff_t at = 0; at < 4 * count; at += kVectorBytes) {
        const F32 given = load(kF32, divisors + at);
        store(reciprocal(hn::IfThenElse(hn::Lt(hn::Abs(given), least), least, given)), divisors + at);
    }
}

void multiply(const uint8_t* factors, ptrdiff_t count, uint8_t* values) {
    for (ptrdiff_t at = 0; at < 4 * count; at += kVectorBytes)
        store(hn::Mul(load(kF32, values + at), load(kF32, factors + at)), values + at);
}

ResizeKernels all_kernels() {
    return {sum_code_rows<Words::none>,
            sum_code_rows<Words::low>,
            sum_code_rows<Words::high>,
            {sum_float_rows<Lanes::bytes>, sum_float_rows<Lanes::codes>, nullptr, sum_float_rows<Lanes::floats>,
             sum_float_rows<Lanes::finite>},
            {sum_code_block<Lanes::bytes>, sum_code_block<Lanes::codes>},
            sum_weighted_block,
            sum_code_columns<true>,
            sum_code_columns<false>,
            sum_float_columns,
            {transpose<uint8_t>, transpose<uint16_t>, transpose_fours, transpose<uint64_t>},
            halve,
            pick,
            to_opacity,
            limit,
            invert,
            multiply};
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

ResizeKernels find_resize_kernels(const Target& target) { return PIXMILL_FOR_TARGET(target, all_kernels)(); }

}  // namespace pixmill::cpu
#endif
