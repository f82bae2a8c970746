// YUV to RGB of up to 8 bits, in 16-bit lanes.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/narrow_rgb.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// Even and odd pixels share a lane number, so repeated chroma is multiplied once for both.
template <Storage kStorage, Across kAcross>
struct Family {
    static void run(const Step& step, const Tile& tile, int iterations) {
        const auto& settings = step.as<NarrowRgb>();
        const auto all = [](int value) HWY_ATTR { return hn::Set(kU16, static_cast<uint16_t>(value)); };
        Two<U16> luma{all(settings.luma[0]), all(settings.luma[1])};
        std::array chroma{all(settings.chroma[0]), all(settings.chroma[1]), all(settings.chroma[2]),
                          all(settings.chroma[3])};
        std::array biases{all(settings.biases[0]), all(settings.biases[1]), all(settings.biases[2])};
        WordShift shift(settings.shift);
        const U8 low = hn::Set(kU8, settings.low);
        const U8 high = hn::Set(kU8, settings.high);
        const U8 constant_alpha = hn::Set(kU8, settings.alpha);
        const bool clamps = settings.low != 0 || settings.high != UINT8_MAX;
        const RgbLayout layout = settings.layout;
        const uint8_t* const alphas = settings.reads_alpha ? tile.at(step.inputs[YuvReader::kAlpha]) : nullptr;
        uint8_t* const to = tile.at(step.outputs[0]);

        const auto write = [&](ptrdiff_t pixel, const YuvLanes& lanes) PIXMILL_LAMBDA {
            std::array<Two<I16>, 3> codes;
            const auto make_codes = [&](U16 green_luma) PIXMILL_LAMBDA {
                PIXMILL_UNROLL
                for (int odd = 0; odd < 2; ++odd) {
                    const auto code = [&](U16 factor, U16 rest) PIXMILL_LAMBDA {
                        const U16 grey = multiply_high(lanes[0][odd], factor);
                        return shift(hn::SaturatedAdd(hn::BitCast(kI16, grey), hn::BitCast(kI16, rest)));
                    };
                    const U16 first = lanes[1][odd];
                    const U16 second = lanes[2][odd];
                    codes[0][odd] = code(luma[0], hn::Add(biases[0], multiply_high(first, chroma[0])));
                    codes[1][odd] = code(green_luma, hn::Sub(hn::Sub(biases[1], multiply_high(first, chroma[1])),
                                                             multiply_high(second, chroma[2])));
                    codes[2][odd] = code(luma[0], hn::Add(biases[2], multiply_high(second, chroma[3])));
                }
            };
            if (HWY_UNLIKELY(layout == RgbLayout::packed)) {
                make_codes(luma[1]);
                const auto pack = [&](int odd) PIXMILL_LAMBDA {
                    const auto field = [&](int colour, int16_t largest) PIXMILL_LAMBDA {
                        return hn::Min(hn::Max(codes[colour][odd], hn::Zero(kI16)), opaque(hn::Set(kI16, largest)));
                    };
                    return hn::Or3(field(0, 31), hn::ShiftLeft<5>(field(1, 63)), hn::ShiftLeft<11>(field(2, 31)));
                };
                prefetch_ahead<2>(to + 2 * pixel);
                store_all(zip<uint16_t>(pack(0), pack(1)), to + 2 * pixel);
                return;
            }
            make_codes(luma[0]);
            std::array<U8, 3> bytes;
            PIXMILL_UNROLL
            for (int colour = 0; colour < 3; ++colour)
                bytes[colour] = narrow_blocks(codes[colour][0], codes[colour][1]);
            if (HWY_UNLIKELY(clamps)) {
                PIXMILL_UNROLL
                for (U8& colour : bytes) colour = hn::Min(hn::Max(colour, low), high);
            }
            if (layout == RgbLayout::three) {
                prefetch_ahead<3>(to + 3 * pixel);
                store_three<1, false>(bytes, to + 3 * pixel);
                return;
            }
            PIXMILL_UNROLL
            for (U8& colour : bytes) colour = shuffle(colour, in_each_block<kZip<1>>());
            if (HWY_UNLIKELY(layout == RgbLayout::planes)) {
                PIXMILL_UNROLL
                for (int colour = 0; colour < 3; ++colour) store(bytes[colour], tile.at(step.outputs[colour]) + pixel);
                return;
            }
            const U8 alpha = alphas == nullptr ? constant_alpha : load(kU8, alphas + pixel);
            prefetch_ahead<4>(to + 4 * pixel);
            if (HWY_LIKELY(layout == RgbLayout::four)) {
                store_four({bytes[0], bytes[1], bytes[2], alpha}, to + 4 * pixel);
            } else {
                store_four({alpha, bytes[0], bytes[1], bytes[2]}, to + 4 * pixel);
            }
        };
        specialised_if(layout == RgbLayout::four && !clamps && alphas == nullptr, [&]() PIXMILL_LAMBDA {
            read_yuv<kStorage, kAcross>(settings.reader, step, tile, iterations, write);
        });
    }
};

Kernel choose(const NarrowRgb& settings) {
    if constexpr (kFuses) return with_reader<Family>(settings.reader);
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const NarrowRgb& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

}  // namespace pixmill::cpu
#endif
