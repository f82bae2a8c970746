// Fused kernels for 8-bit samples, whose frames are too light to pay for separate steps.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/fused.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

void average(const Step& step, const Tile& tile, int turns) {
    const uint8_t* const upper = tile.at(step.inputs[0]);
    const uint8_t* const lower = tile.at(step.inputs[1]);
    uint8_t* const to = tile.at(step.outputs[0]);
    PIXMILL_TWICE
    for (ptrdiff_t at = 0; at < turns * kVectorBytes; at += kVectorBytes) {
        store(hn::AverageRound(load(kU8, upper + at), load(kU8, lower + at)), to + at);
    }
}

template <Blend kBlend, int kPixelBytes>
void yuv_to_pixels(const Step& step, const Tile& tile, int turns) {
    const auto& settings = step.as<YuvToPixels>();
    const Stretcher<uint16_t, kBlend> stretch(settings.chroma);
    Picker pick_luma;
    Picker pick_pixels;
    pick_luma.set(settings.luma_indices.data());
    pick_pixels.set(settings.pixel_indices.data());
    const U8 constant = load(kU8, settings.constant.data());
    const U16 chroma_offset = hn::Set(kU16, settings.chroma_offset);
    const I32 luma_factor = hn::Set(kI32, settings.luma_factor);
    const I32 bias = hn::Set(kI32, settings.bias);
    std::array<I16, 3> factors;
    PIXMILL_UNROLL
    for (int row = 0; row < 3; ++row)
        factors[row] = set_pairs(settings.chroma_factors[row][0], settings.chroma_factors[row][1]);
    const int late_shift = settings.late_shift;
    const uint8_t* luma = tile.at(step.inputs[0]);
    const uint8_t* chroma = tile.at(step.inputs[1]);
    const ptrdiff_t luma_advance = step.inputs[0].advance;
    const ptrdiff_t chroma_advance = step.inputs[1].advance;
    constexpr ptrdiff_t kAdvance = kVectorBytes / 4 * kPixelBytes;
    uint8_t* to = tile.at(step.outputs[0]);
    PIXMILL_TWICE
    for (int turn = turns; turn > 0; --turn, to += kAdvance) {
        const I32 grey = hn::Add(hn::Mul(hn::BitCast(kI32, pick_luma(load_into_each_window(luma))), luma_factor), bias);
        const I16 pairs = hn::BitCast(kI16, hn::Sub(stretch(chroma, chroma_advance), chroma_offset));
        const I32 red = hn::Add(grey, multiply_pairs(pairs, factors[0]));
        const I32 green = hn::Add(grey, multiply_pairs(pairs, factors[1]));
        I16 blue = hn::BitCast(kI16, hn::Add(grey, multiply_pairs(pairs, factors[2])));
        I16 red_green = hn::OddEven(hn::BitCast(kI16, green), hn::BitCast(kI16, hn::ShiftRight<16>(red)));
        if (HWY_UNLIKELY(late_shift != 0)) {
            red_green = hn::ShiftRightSame(red_green, late_shift);
            blue = hn::ShiftRightSame(blue, late_shift);
        }
        if constexpr (kPixelBytes == 4) {
            store(pick_pixels.into(constant, narrow_blocks(red_green, blue)), to);
        } else {
            store_three_quarters(pick_pixels(narrow_blocks(red_green, blue)), to);
        }
        luma += luma_advance;
        chroma += chroma_advance;
    }
}

// As many as a vector has 32-bit lanes.
template <int kPixelBytes>
HWY_INLINE U8 load_pixels(const uint8_t* from) {
    return kPixelBytes == 4 ? load(kU8, from) : load_windows(from, from + kVectorBytes / 8 * kPixelBytes);
}

HWY_INLINE I32 alternate(I32 even, I32 odd) { return hn::OddEven(odd, even); }
HWY_INLINE I16 alternate(I16 even, I16 odd) {
    return hn::BitCast(kI16, alternate(hn::BitCast(kI32, even), hn::BitCast(kI32, odd)));
}

// Each 32-bit lane adds two pairs of products. Where halved, a sample's components fill two lanes: its own give one
// pair, and the other lane's the second.
template <int kPixelBytes, int kRows, int kTaps>
void pixels_to_yuv(const Step& step, const Tile& tile, int turns) {
    const auto& settings = step.as<PixelsToYuv>();
    const auto& [even, odd] = settings.rows;
    std::array<Picker, 2> picks;
    picks[0].set(settings.indices[0].data());
    picks[1].set(settings.indices[1].data());
    const I16 front = alternate(set_pairs(even.factors[0], even.factors[1]), set_pairs(odd.factors[0], odd.factors[1]));
    const I16 back = alternate(set_pairs(even.factors[2], 0), set_pairs(odd.factors[2], 0));
    const I16 own_factors = kTaps == 1 ? front : alternate(front, back);
    const I16 other_factors = kTaps == 1 ? back : alternate(back, front);
    const I32 biases = alternate(hn::Set(kI32, even.bias), hn::Set(kI32, odd.bias));
    const auto byte_pairs = [](int first, int second) HWY_ATTR {
        return hn::BitCast(kU8, hn::Set(kU16, static_cast<uint16_t>(first | second << 8)));
    };
    const U8 weights = byte_pairs(kTaps == 3 ? 2 : 1, 1);
    const U8 lows = byte_pairs(even.low, odd.low);
    const U8 highs = byte_pairs(even.high, odd.high);
    const RightShift shift(settings.shift);
    const std::array<const uint8_t*, 2> rows{tile.at(step.inputs[0]), tile.at(step.inputs[kRows - 1])};
    const auto column = [&](const uint8_t* from) HWY_ATTR {
        const U16 pair = multiply_pairs(picks[0](load_pixels<kPixelBytes>(from)), weights);
        if constexpr (kTaps < 3) return pair;
        return hn::Add(pair, hn::BitCast(kU16, picks[1](load_pixels<kPixelBytes>(from - kPixelBytes))));
    };
    uint8_t* const to = tile.at(step.outputs[0]);
    for (ptrdiff_t pixel = 0; pixel < turns * kVectorBytes; pixel += kVectorBytes) {
        std::array<I32, 4> results;
        PIXMILL_UNROLL
        for (int quarter = 0; quarter < 4; ++quarter) {
            const ptrdiff_t at = (pixel + quarter * kVectorBytes / 4) * kPixelBytes;
            I16 own;
            I16 other;
            if constexpr (kTaps == 1) {
                const U8 pixels = load_pixels<kPixelBytes>(rows[0] + at);
                own = hn::BitCast(kI16, picks[0](pixels));
                other = hn::BitCast(kI16, picks[1](pixels));
            } else {
                own = hn::BitCast(
                    kI16, kRows == 1 ? column(rows[0] + at) : hn::Add(column(rows[0] + at), column(rows[1] + at)));
                other = hn::BitCast(kI16, hn::Shuffle2301(hn::BitCast(kI32, own)));
            }
            const I32 sum = hn::Add(multiply_pairs(own, own_factors), multiply_pairs(other, other_factors));
            results[quarter] = shift(hn::Add(sum, biases));
        }
        store(hn::Min(hn::Max(narrow(results), lows), highs), to + pixel);
    }
}

template <int kPixelBytes>
Kernel to_pixels_of(Blend blend) {
    switch (blend) {
    case Blend::repeat: return yuv_to_pixels<Blend::repeat, kPixelBytes>;
    case Blend::add: return yuv_to_pixels<Blend::add, kPixelBytes>;
    default: return yuv_to_pixels<Blend::weigh, kPixelBytes>;
    }
}

Kernel choose_to_pixels(const YuvToPixels& settings) {
    return settings.pixel_bytes == 4 ? to_pixels_of<4>(settings.chroma.blend) : to_pixels_of<3>(settings.chroma.blend);
}

template <int kPixelBytes>
Kernel from_pixels_of(const PixelsToYuv& settings) {
    const bool two_rows = settings.input_rows == 2;
    switch (settings.taps) {
    case 1: return pixels_to_yuv<kPixelBytes, 1, 1>;
    case 2: return two_rows ? pixels_to_yuv<kPixelBytes, 2, 2> : pixels_to_yuv<kPixelBytes, 1, 2>;
    default: return two_rows ? pixels_to_yuv<kPixelBytes, 2, 3> : pixels_to_yuv<kPixelBytes, 1, 3>;
    }
}

Kernel choose_from_pixels(const PixelsToYuv& settings) {
    return settings.pixel_bytes == 4 ? from_pixels_of<4>(settings) : from_pixels_of<3>(settings);
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Average& /*settings*/) { return PIXMILL_FOR_TARGET(target, average); }

Kernel find_kernel(const Target& target, const YuvToPixels& settings) {
    return PIXMILL_FOR_TARGET(target, choose_to_pixels)(settings);
}

Kernel find_kernel(const Target& target, const PixelsToYuv& settings) {
    return PIXMILL_FOR_TARGET(target, choose_from_pixels)(settings);
}

}  // namespace pixmill::cpu
#endif
