// Planes or pixels of floats to subsampled YUV. It never uses MulAdd, which rounds once on some targets.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/real_yuv.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/interleaved-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

using Colours = std::array<F32, 3>;

class MatrixLine {
public:
    HWY_INLINE explicit MatrixLine(const MatrixRow<float, float>& row)
        : factors_{hn::Set(kF32, row.factors[0]), hn::Set(kF32, row.factors[1]), hn::Set(kF32, row.factors[2])},
          bias_(hn::Set(kF32, row.bias)),
          high_(hn::Set(kF32, row.high)),
          low_(hn::Set(kU16, static_cast<uint16_t>(row.low))) {}

    [[nodiscard]] HWY_INLINE I32 operator()(const Colours& colours) const {
        F32 sum = bias_;
        PIXMILL_UNROLL
        for (int colour = 0; colour < 3; ++colour) sum = hn::Add(sum, hn::Mul(colours[colour], factors_[colour]));
        return truncate(hn::Min(sum, high_));
    }

    [[nodiscard]] HWY_INLINE U16 codes(const Two<I32>& sums) const {
        return hn::Max(narrow_blocks(sums[0], sums[1]), low_);
    }

private:
    Colours factors_;
    F32 bias_;
    F32 high_;
    U16 low_;
};

class Writer {
public:
    HWY_INLINE Writer(const RealYuv& settings, const Step& step, const Tile& tile, int luma_rows)
        : factor_(hn::Set(kU16, settings.factor)),
          lumas_{tile.at(step.outputs[0]), tile.at(step.outputs[luma_rows - 1])},
          chromas_{tile.at(step.outputs[luma_rows]), tile.at(step.outputs.back())},
          storage_(settings.storage) {}

    // Half an iteration, as narrow_blocks leaves it.
    HWY_INLINE void write_luma(int row, ptrdiff_t pixel, U16 codes) const {
        if (storage_ >= Storage::words) return store(collect<2>(hn::Mul(codes, factor_)), lumas_[row] + 2 * pixel);
        const U8 bytes = collect<4>(narrow_blocks(hn::BitCast(kI16, codes), hn::BitCast(kI16, codes)));
        store(hn::LowerHalf(hn::Half<decltype(kU8)>(), bytes), lumas_[row] + pixel);
    }

    // A whole iteration, as spread<4> leaves it.
    HWY_INLINE void write_chroma(ptrdiff_t pixel, U16 first, U16 second) const {
        if (storage_ == Storage::words) {
            store(collect<4>(first), chromas_[0] + pixel);
            store(collect<4>(second), chromas_[1] + pixel);
        } else if (storage_ == Storage::word_pairs) {
            const Two<U8> pairs = zip_blocks<uint16_t>(hn::Mul(first, factor_), hn::Mul(second, factor_));
            store_all(Two<U8>{collect<2>(pairs[0]), collect<2>(pairs[1])}, chromas_[0] + 2 * pixel);
        } else {
            const U8 pairs = as_bytes(hn::Or(first, hn::ShiftLeft<8>(second)));
            if (storage_ == Storage::byte_pairs) return store(collect<4>(pairs), chromas_[0] + pixel);
            store_spread_unzipped(pairs, chromas_[0] + pixel / 2, chromas_[1] + pixel / 2);
        }
    }

private:
    U16 factor_;
    Two<uint8_t*> lumas_;
    Two<uint8_t*> chromas_;
    Storage storage_;
};

// Adds a row to the sum down of those before it.
template <int kRows>
HWY_INLINE F32 add_row(F32 sum, F32 value, int row) {
    if (row == 0) return value;
    return hn::Add(sum, kRows == 3 && row == 1 ? hn::Add(value, value) : value);
}

template <Lanes kFrom, int kRows, bool kPixels>
void run(const Step& step, const Tile& tile, int iterations) {
    constexpr int kFirstLumaRow = kRows == 3 ? 1 : 0;
    constexpr ptrdiff_t kLanes = kVectorBytes / 4;
    const auto& settings = step.as<RealYuv>();
    const MatrixLine luma(settings.rows[0]);
    const Two<MatrixLine> chroma{MatrixLine(settings.rows[1]), MatrixLine(settings.rows[2])};
    const Writer writer(settings, step, tile, kRows - kFirstLumaRow);
    const bool is_cosited = settings.across == Across::down_cosited;
    const BlockTable pixel_order = settings.pixel_order.value_or(BlockTable{});
    const U8 order = in_each_block(pixel_order);
    constexpr ptrdiff_t kPixelBytes = kPixels ? 16 : 4;
    std::array<const uint8_t*, size_t{3} * kRows> from;
    std::array<I16, 3> before;
    PIXMILL_UNROLL
    for (int input = 0; input < 3 * kRows; ++input) {
        from[input] = tile.at(step.inputs[input]);
        const F32 left = load_finite<kFrom>(from[input] + pixel_order[input % 3 * size_t{4}] -
                                            (is_cosited && !tile.starts_row ? kPixelBytes : 0));
        I16& sum = before[input % 3];
        sum = hn::BitCast(kI16, input < 3 ? left : add_row<kRows>(hn::BitCast(kF32, sum), left, input / 3));
    }

    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        Two<Two<I32>> chroma_sums;
        PIXMILL_UNROLL
        for (int half = 0; half < 2; ++half) {
            const ptrdiff_t start = pixel + 2 * kLanes * half;
            Two<Colours> columns{};
            PIXMILL_UNROLL
            for (int row = 0; row < kRows; ++row) {
                Two<I32> luma_sums;
                PIXMILL_UNROLL
                for (int part = 0; part < 2; ++part) {
                    Colours colours;
                    const ptrdiff_t at = kPixelBytes * (start + kLanes * part);
                    const Four<U32> lanes = kPixels ? load_wide_pixels(from[3 * row] + at, order) : Four<U32>{};
                    PIXMILL_UNROLL
                    for (int colour = 0; colour < 3; ++colour) {
                        const uint8_t* const floats = from[3 * row + colour] + at;
                        if (!kPixels && kFrom == Lanes::floats && kLanes * part * 4 % kLineBytes == 0)
                            prefetch_ahead<1>(floats);
                        colours[colour] =
                            kPixels ? make_finite(hn::BitCast(kF32, lanes[colour])) : load_finite<kFrom>(floats);
                        columns[part][colour] = add_row<kRows>(columns[part][colour], colours[colour], row);
                    }
                    luma_sums[part] = luma(colours);
                }
                if (row >= kFirstLumaRow) writer.write_luma(row - kFirstLumaRow, start, luma.codes(luma_sums));
            }
            Colours sums;
            PIXMILL_UNROLL
            for (int colour = 0; colour < 3; ++colour) {
                const Two<I16> both{hn::BitCast(kI16, columns[0][colour]), hn::BitCast(kI16, columns[1][colour])};
                const I16 odd = odd_lanes(both[0], both[1]);
                F32 sum = hn::BitCast(kF32, even_lanes(both[0], both[1]));
                if (is_cosited)
                    sum = hn::Add(hn::BitCast(kF32, preceding_odd_lanes(odd, before[colour])), hn::Add(sum, sum));
                sums[colour] = hn::Add(sum, hn::BitCast(kF32, odd));
            }
            chroma_sums[0][half] = chroma[0](sums);
            chroma_sums[1][half] = chroma[1](sums);
        }
        writer.write_chroma(pixel, chroma[0].codes(chroma_sums[0]), chroma[1].codes(chroma_sums[1]));
    }
}

template <Lanes kFrom, bool kPixels = false>
Kernel with_rows(int rows) {
    return rows == 1 ? run<kFrom, 1, kPixels> : rows == 2 ? run<kFrom, 2, kPixels> : run<kFrom, 3, kPixels>;
}

Kernel choose(const RealYuv& settings) {
    if constexpr (kFuses) {
        if (settings.pixel_order) return with_rows<Lanes::floats, true>(settings.source_rows);
        return settings.from == Lanes::finite ? with_rows<Lanes::finite>(settings.source_rows)
                                              : with_rows<Lanes::floats>(settings.source_rows);
    }
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const RealYuv& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

}  // namespace pixmill::cpu
#endif
