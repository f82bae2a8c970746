// RGB to 8-bit YUV. One shuffle makes each pixel of bytes B, G, R, G, and multiplications of pairs do the rest.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/rgb_to_yuv.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// An iteration's pixels, or numbers in 32-bit lanes for them.
template <class V>
using Quarters = std::array<V, 4>;

HWY_INLINE U8 set_bytes(int a, int b, int c, int d) {
    const auto byte = [](int value) { return static_cast<uint8_t>(value); };
    return as_bytes(hn::Set(kU32, std::bit_cast<uint32_t>(std::array{byte(a), byte(b), byte(c), byte(d)})));
}

// Undoes what two rounds of high_halves and narrow_blocks do to the order of a block's bytes.
constexpr auto kQuartersInOrder = tabulate<uint8_t, 16>([](int at) { return at / 8 * 8 + at % 4 * 2 + at / 4 % 2; });

// A cosited sample lies on an even pixel, which therefore counts twice.
HWY_INLINE U8 difference_weights(const RgbToYuv& settings) {
    const auto weights = [](int weight)
                             HWY_ATTR { return hn::BitCast(kU32, set_bytes(weight, -weight, weight, -weight)); };
    const int odd = settings.difference_weight;
    return as_bytes(hn::OddEven(weights(odd), weights(settings.across == Across::down_cosited ? 2 * odd : odd)));
}

class Matrix {
public:
    HWY_INLINE explicit Matrix(const RgbToYuv& settings)
        : luma_weights_(set_bytes(kPairScale, settings.green.with_blue, kPairScale, settings.green.with_red)),
          difference_weights_(difference_weights(settings)),
          luma_(set_pairs(settings.luma[0], settings.luma[1])),
          chroma_{set_pairs(settings.chroma[0][0], settings.chroma[0][1]),
                  set_pairs(settings.chroma[1][0], settings.chroma[1][1])},
          twice_black_(hn::Set(kU16, 2 * settings.black)),
          chroma_scale_(hn::Set(kI16, static_cast<int16_t>(1 << (15 - settings.chroma_fraction_bits)))) {}

    // B - G and R - G, weighted.
    [[nodiscard]] HWY_INLINE I16 differences(U8 pixels) const { return multiply_pairs(pixels, difference_weights_); }

    [[nodiscard]] HWY_INLINE U8 luma(const Quarters<U8>& pixels) const {
        const auto codes = [&](int first) PIXMILL_LAMBDA {
            const auto sums = [&](U8 quarter) PIXMILL_LAMBDA {
                return multiply_pairs(multiply_pairs(quarter, luma_weights_), luma_);
            };
            // The average adds black, rounds and drops the one fractional bit.
            return hn::BitCast(
                kI16,
                hn::AverageRound(as_words(high_halves(sums(pixels[first]), sums(pixels[first + 1]))), twice_black_));
        };
        return collect<4>(shuffle(narrow_blocks(codes(0), codes(2)), in_each_block<kQuartersInOrder>()));
    }

    // One component for every pixel.
    [[nodiscard]] HWY_INLINE U8 whole_chroma(const Quarters<I16>& differences, int which) const {
        const auto sums = [&](int quarter)
                              PIXMILL_LAMBDA { return multiply_pairs(differences[quarter], chroma_[which]); };
        const U8 codes = chroma_codes(high_halves(sums(0), sums(1)), high_halves(sums(2), sums(3)));
        return collect<4>(shuffle(codes, in_each_block<kQuartersInOrder>()));
    }

    // Pairs of both components, from sums of differences in the order that even_lanes gives. They are still spread.
    [[nodiscard]] HWY_INLINE U8 chroma_pairs(const Two<I16>& differences) const {
        const auto sums = [&](I16 half) PIXMILL_LAMBDA {
            return high_halves(multiply_pairs(half, chroma_[0]), multiply_pairs(half, chroma_[1]));
        };
        return chroma_codes(sums(differences[0]), sums(differences[1]));
    }

private:
    [[nodiscard]] HWY_INLINE U8 chroma_codes(I16 lower, I16 upper) const {
        const auto round = [&](I16 sums) PIXMILL_LAMBDA { return hn::MulFixedPoint15(sums, chroma_scale_); };
        return hn::Xor(narrow_signed_blocks(round(lower), round(upper)), opaque(hn::Set(kU8, 0x80)));
    }

    U8 luma_weights_;
    U8 difference_weights_;
    I16 luma_;
    Two<I16> chroma_;
    U16 twice_black_;
    I16 chroma_scale_;
};

// Across::repeat stands for no chroma.
template <int kPixelBytes, int kRows, Across kAcross>
void run(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<RgbToYuv>();
    Matrix matrix(settings);
    const U8 picks = in_each_pixel<kPixelBytes>(settings.picks);
    const Storage storage = settings.storage;
    const bool luma_first = settings.luma_first;
    const auto limited = [&, clamps = settings.clamps](U8 codes, int which) PIXMILL_LAMBDA {
        if (HWY_LIKELY(!clamps)) return codes;
        return hn::Min(hn::Max(codes, hn::Set(kU8, settings.lows[which])), hn::Set(kU8, settings.highs[which]));
    };
    std::array from{tile.at(step.inputs[0]), tile.at(step.inputs[kRows - 1])};
    std::array lumas{tile.at(step.outputs[0]), tile.at(step.outputs[kRows - 1])};
    uint8_t* const second = tile.at(step.outputs.back());
    uint8_t* const first = step.outputs.size() == kRows + 2 ? tile.at(step.outputs[kRows]) : second;

    I16 before = hn::Zero(kI16);
    if constexpr (kAcross == Across::down_cosited) {
        PIXMILL_UNROLL
        for (int row = 0; row < kRows; ++row) {
            uint32_t pixel = 0;
            std::memcpy(&pixel, from[row] - (tile.starts_row ? 0 : kPixelBytes), sizeof(pixel));
            before = hn::Add(before, matrix.differences(shuffle(as_bytes(hn::Set(kU32, pixel)), picks)));
        }
        before = hn::ShiftRight<1>(before);  // Lane 0 counted twice.
    }
    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        Quarters<I16> differences;
        Quarters<U8> pixels;
        PIXMILL_UNROLL
        for (int row = 0; row < kRows; ++row) {
            const uint8_t* const iteration = from[row] + pixel * kPixelBytes;
            prefetch_ahead<kPixelBytes>(iteration);
            PIXMILL_UNROLL
            for (int quarter = 0; quarter < 4; ++quarter) {
                pixels[quarter] = shuffle(load_pixels<kPixelBytes>(iteration, quarter), picks);
                const I16 own = matrix.differences(pixels[quarter]);
                differences[quarter] = row == 0 ? own : hn::Add(differences[quarter], own);
            }
            if (row < kRows - 1) store(limited(matrix.luma(pixels), 0), lumas[row] + pixel);
        }
        if constexpr (kAcross == Across::same) {
            store(limited(matrix.whole_chroma(differences, 0), 1), first + pixel);
            store(limited(matrix.whole_chroma(differences, 1), 1), second + pixel);
        } else if constexpr (kAcross != Across::repeat) {
            Two<I16> sums;
            PIXMILL_UNROLL
            for (int half = 0; half < 2; ++half) {
                const I16 even = even_lanes(differences[2 * half], differences[2 * half + 1]);
                const I16 odd = odd_lanes(differences[2 * half], differences[2 * half + 1]);
                sums[half] = hn::Add(even, odd);
                if constexpr (kAcross == Across::down_cosited)
                    sums[half] = hn::Add(sums[half], preceding_odd_lanes(odd, before));
            }
            const U8 pairs = limited(matrix.chroma_pairs(sums), 1);
            if (storage == Storage::bytes) {
                store_spread_unzipped(pairs, first + pixel / 2, second + pixel / 2);
            } else if (kRows == 2 || storage == Storage::byte_pairs) {
                store(collect<4>(pairs), first + pixel);
            } else {
                const U8 luma = limited(matrix.luma(pixels), 0);
                const U8 chroma = collect<4>(pairs);
                store_all(luma_first ? zip<uint8_t>(luma, chroma) : zip<uint8_t>(chroma, luma), first + 2 * pixel);
                continue;
            }
        }
        // Last, so that the processor has other work while it waits for chroma's long chain of results.
        store(limited(matrix.luma(pixels), 0), lumas[kRows - 1] + pixel);
    }
}

template <int kPixelBytes>
Kernel with_pixels(const RgbToYuv& settings) {
    if (!settings.has_chroma) return run<kPixelBytes, 1, Across::repeat>;
    if (settings.across == Across::same) return run<kPixelBytes, 1, Across::same>;
    if (settings.across == Across::down_centred) {
        return settings.rows == 1 ? run<kPixelBytes, 1, Across::down_centred>
                                  : run<kPixelBytes, 2, Across::down_centred>;
    }
    return settings.rows == 1 ? run<kPixelBytes, 1, Across::down_cosited> : run<kPixelBytes, 2, Across::down_cosited>;
}

Kernel choose(const RgbToYuv& settings) {
    if constexpr (kFuses) return settings.pixel_bytes == 4 ? with_pixels<4>(settings) : with_pixels<3>(settings);
    return nullptr;
}

// The colours of a vector of 5-6-5 pixels, from the lowest bits up.
using Fields = std::array<I16, 3>;

[[maybe_unused]] HWY_INLINE Fields fields_of(U16 pixels) {
    return {hn::BitCast(kI16, hn::And(pixels, opaque(hn::Set(kU16, 31)))),
            hn::BitCast(kI16, hn::And(hn::ShiftRight<5>(pixels), opaque(hn::Set(kU16, 63)))),
            hn::BitCast(kI16, hn::ShiftRight<11>(pixels))};
}

[[maybe_unused]] HWY_INLINE Fields add(const Fields& a, const Fields& b) {
    return {hn::Add(a[0], b[0]), hn::Add(a[1], b[1]), hn::Add(a[2], b[2])};
}

class PackedMatrix {
public:
    HWY_INLINE explicit PackedMatrix(const PackedToYuv& settings)
        : luma_{set_pairs(settings.factors[0][0], settings.factors[0][1]),
                set_pairs(settings.factors[0][2],
                          static_cast<int16_t>(settings.biases[0] >> (settings.luma_shift - 1)))},
          half_code_(hn::Set(kI16, static_cast<int16_t>(1 << (settings.luma_shift - 1)))),
          luma_shift_(settings.luma_shift),
          chroma_shift_(settings.chroma_shift) {
        PIXMILL_UNROLL
        for (int which = 0; which < 2; ++which) {
            biases_[which] = hn::Set(kI32, settings.biases[1 + which]);
            PIXMILL_UNROLL
            for (int field = 0; field < 3; ++field)
                chroma_[which][field] = hn::Set(kI16, settings.factors[1 + which][field]);
        }
    }

    // The bias is the partner of the third colour.
    [[nodiscard]] HWY_INLINE I16 luma(const Fields& fields) const {
        const auto codes = [&](U8 front, U8 back) PIXMILL_LAMBDA {
            return luma_shift_(
                add_pairs(multiply_pairs(hn::BitCast(kI16, front), luma_[0]), hn::BitCast(kI16, back), luma_[1]));
        };
        auto front = zip_blocks<uint16_t>(fields[0], fields[1]);
        auto back = zip_blocks<uint16_t>(fields[2], half_code_);
        return narrow_signed_blocks(codes(front[0], back[0]), codes(front[1], back[1]));
    }

    // One code from each two lanes, which the multiplication adds.
    [[nodiscard]] HWY_INLINE I32 chroma(const Fields& fields, int which) const {
        I32 sums = biases_[which];
        PIXMILL_UNROLL
        for (int field = 0; field < 3; ++field) sums = add_pairs(sums, fields[field], chroma_[which][field]);
        return chroma_shift_(sums);
    }

private:
    Two<I16> luma_;
    I16 half_code_;
    Two<Fields> chroma_;
    Two<I32> biases_;
    RightShift luma_shift_;
    RightShift chroma_shift_;
};

template <int kRows, bool kCosited>
void run_packed(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<PackedToYuv>();
    PackedMatrix matrix(settings);
    const bool in_planes = settings.storage == Storage::bytes;
    std::array from{tile.at(step.inputs[0]), tile.at(step.inputs[kRows - 1])};
    std::array lumas{tile.at(step.outputs[0]), tile.at(step.outputs[kRows - 1])};
    uint8_t* const first = tile.at(step.outputs[kRows]);
    uint8_t* const second = tile.at(step.outputs.back());

    Fields before{hn::Zero(kI16), hn::Zero(kI16), hn::Zero(kI16)};
    PIXMILL_UNROLL
    for (int row = 0; row < (kCosited ? kRows : 0); ++row) {
        uint16_t pixel = 0;
        std::memcpy(&pixel, from[row] - (tile.starts_row ? 0 : sizeof(pixel)), sizeof(pixel));
        before = add(before, fields_of(hn::Set(kU16, pixel)));
    }
    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        std::array<Two<I16>, kRows> luma;
        Two<Two<I32>> chroma;
        PIXMILL_UNROLL
        for (int half = 0; half < 2; ++half) {
            Fields sums;
            PIXMILL_UNROLL
            for (int row = 0; row < kRows; ++row) {
                const Fields fields = fields_of(load(kU16, from[row] + 2 * pixel + half * kVectorBytes));
                luma[row][half] = matrix.luma(fields);
                sums = row == 0 ? fields : add(sums, fields);
            }
            if constexpr (kCosited) {
                // With each pixel added to the next, two lanes have the weights 1, 2 and 1.
                const auto left = [&](int field) PIXMILL_LAMBDA {
                    return hn::BitCast(kI16, slide<kVectorBytes - 2>(as_words(before[field]), as_words(sums[field])));
                };
                const Fields lefts{left(0), left(1), left(2)};
                before = sums;
                sums = add(sums, lefts);
            }
            chroma[0][half] = matrix.chroma(sums, 0);
            chroma[1][half] = matrix.chroma(sums, 1);
        }
        PIXMILL_UNROLL
        for (int row = 0; row < kRows; ++row) {
            prefetch_ahead<2>(from[row] + 2 * pixel);
            store(collect<2>(narrow_blocks(luma[row][0], luma[row][1])), lumas[row] + pixel);
        }
        // Each block has four codes of each half for the first component, and then for the second.
        const U8 codes = narrow_blocks(narrow_signed_blocks(chroma[0][0], chroma[0][1]),
                                       narrow_signed_blocks(chroma[1][0], chroma[1][1]));
        if (in_planes) {
            const hn::Half<decltype(kU8)> half;
            const U8 planes = collect<4>(codes);
            store(hn::LowerHalf(half, planes), first + pixel / 2);
            store(hn::UpperHalf(half, planes), second + pixel / 2);
        } else {
            store(collect<2>(shuffle(codes, in_each_block<kZip<1>>())), first + pixel);
        }
    }
}

Kernel choose_packed(const PackedToYuv& settings) {
    if constexpr (kFuses) {
        if (settings.across == Across::down_cosited)
            return settings.rows == 1 ? run_packed<1, true> : run_packed<2, true>;
        return settings.rows == 1 ? run_packed<1, false> : run_packed<2, false>;
    }
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const RgbToYuv& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

Kernel find_kernel(const Target& target, const PackedToYuv& settings) {
    return PIXMILL_FOR_TARGET(target, choose_packed)(settings);
}

}  // namespace pixmill::cpu
#endif
