// Packed RGB to and from pixels of bytes, with each component rounded to its new depth.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/requantize.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

static_assert(Requantize::kLift == 1 << 4);

// Each pixel stays in its 32-bit lane: the outer colours as its two words, and green as a word of a second vector.
template <int kFrom, int kTo>
void pack(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<Requantize>();
    const U8 picks = in_each_pixel<kFrom>(settings.bytes);
    const U8 outer_lift = as_bytes(set_pairs(Requantize::kLift, Requantize::kLift));
    const U8 green_lift = as_bytes(set_pairs(Requantize::kLift << 8, 0));
    const I16 outer_factor = hn::Set(kI16, settings.outer_factor);
    const I16 green_factor = hn::Set(kI16, settings.green_factor);
    const I16 outer_places = opaque(set_pairs(1, kTo == 2 ? 1 << 11 : 1 << 4));
    const I16 green_place = opaque(set_pairs(kTo == 2 ? 1 << 5 : 1 << 10, 0));
    const I32 top_bits = hn::Set(kI32, static_cast<int32_t>(uint32_t{settings.spare} << 24));
    const uint8_t* const from = tile.at(step.inputs[0]);
    uint8_t* const to = tile.at(step.outputs[0]);
    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        prefetch_ahead<kFrom>(from + kFrom * pixel);
        prefetch_ahead<kTo>(to + kTo * pixel);
        const auto packed = [&](int quarter) PIXMILL_LAMBDA {
            const U8 bytes = shuffle(load_pixels<kFrom>(from + kFrom * pixel, quarter), picks);
            const I16 outer = hn::MulFixedPoint15(multiply_pairs(bytes, outer_lift), outer_factor);
            const I32 green =
                multiply_pairs(hn::MulFixedPoint15(multiply_pairs(bytes, green_lift), green_factor), green_place);
            if constexpr (kTo == 2) return hn::Or(green, multiply_pairs(outer, outer_places));
            return hn::Or3(green, hn::BitCast(kI32, hn::Mul(outer, outer_places)), top_bits);
        };
        PIXMILL_UNROLL
        for (int index = 0; index < kTo; ++index) {
            store(kTo == 2 ? as_bytes(narrow(packed(2 * index), packed(2 * index + 1))) : as_bytes(packed(index)),
                  to + kTo * pixel + index * kVectorBytes);
        }
    }
}

[[maybe_unused]] void pack_gray(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<Requantize>();
    const I16 outer_factor = hn::Set(kI16, settings.outer_factor);
    const I16 green_factor = hn::Set(kI16, settings.green_factor);
    const I16 both_places = opaque(hn::Set(kI16, 1 | 1 << 11));
    const uint8_t* const from = tile.at(step.inputs[0]);
    uint8_t* const to = tile.at(step.outputs[0]);
    PIXMILL_TWICE
    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes / 2) {
        prefetch_ahead<1>(to + 2 * pixel);
        const I16 lifted = hn::BitCast(kI16, hn::ShiftRight<4>(load_as_high_bytes(from + pixel)));
        store(hn::Or(hn::Mul(hn::MulFixedPoint15(lifted, outer_factor), both_places),
                     hn::ShiftLeft<5>(hn::MulFixedPoint15(lifted, green_factor))),
              to + 2 * pixel);
    }
}

template <int kTo>
void unpack(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<Requantize>();
    const I16 outer_factor = hn::Set(kI16, settings.outer_factor);
    const I16 green_factor = hn::Set(kI16, settings.green_factor);
    const U16 five_bits = opaque(hn::Set(kU16, 31 << 4));
    const U16 six_bits = opaque(hn::Set(kU16, 63 << 4));
    const U8 spare = hn::Set(kU8, settings.spare);
    const bool reverses = settings.bytes[0] > settings.bytes[2];
    const bool spare_first = settings.bytes[1] == 2;
    const uint8_t* const from = tile.at(step.inputs[0]);
    uint8_t* const to = tile.at(step.outputs[0]);
    for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes) {
        prefetch_ahead<2>(from + 2 * pixel);
        prefetch_ahead<kTo>(to + kTo * pixel);
        Two<U8> words = load_alternate_blocks(from + 2 * pixel);
        const auto colour = [&](auto shift, U16 mask, I16 factor) PIXMILL_LAMBDA {
            const auto codes = [&](U8 half) PIXMILL_LAMBDA {
                return hn::MulFixedPoint15(hn::BitCast(kI16, hn::And(shift(as_words(half)), mask)), factor);
            };
            return narrow_blocks(codes(words[0]), codes(words[1]));
        };
        const U8 low = colour([](U16 bits) PIXMILL_LAMBDA { return hn::ShiftLeft<4>(bits); }, five_bits, outer_factor);
        const U8 green =
            colour([](U16 bits) PIXMILL_LAMBDA { return hn::ShiftRight<1>(bits); }, six_bits, green_factor);
        const U8 high =
            colour([](U16 bits) PIXMILL_LAMBDA { return hn::ShiftRight<7>(bits); }, five_bits, outer_factor);
        const U8 first = reverses ? high : low;
        const U8 last = reverses ? low : high;
        if constexpr (kTo == 3) {
            store_three<1, true>({first, green, last}, to + 3 * pixel);
        } else if (spare_first) {
            store_four({spare, first, green, last}, to + 4 * pixel);
        } else {
            store_four({first, green, last, spare}, to + 4 * pixel);
        }
    }
}

Kernel choose(const Requantize& settings) {
    if constexpr (kFuses) {
        if (settings.from_bytes == 1) return pack_gray;
        if (settings.from_bytes == 2) return settings.to_bytes == 3 ? unpack<3> : unpack<4>;
        if (settings.to_bytes == 2) return settings.from_bytes == 3 ? pack<3, 2> : pack<4, 2>;
        return settings.from_bytes == 3 ? pack<3, 4> : pack<4, 4>;
    }
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Requantize& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

}  // namespace pixmill::cpu
#endif
