// YUV to deep or floating-point RGB. It never uses MulAdd, which rounds once on some targets.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/real_rgb.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

// Blue, green and red of half an iteration: of its even pixels and of its odd ones.
using Colours = std::array<Two<F32>, 3>;

// Blocks of four even codes and then four odd ones.
HWY_INLINE U16 to_codes(const Two<F32>& colour, U16 high) {
    return hn::Min(narrow_blocks(truncate(colour[0]), truncate(colour[1])), high);
}

// With four blocks, the lanes are spread first, so that half an iteration is a run of pixels. Otherwise it is 8 pixels
// of every 16, and blocks are stored apart.
constexpr bool kSpreads = kBlocks > 2;
constexpr ptrdiff_t kSecondHalf = kSpreads ? kVectorBytes / 2 : 8;

template <size_t kCount>
HWY_INLINE void store_half(std::array<U8, kCount> vectors, uint8_t* to) {
#if PIXMILL_AVX512
    store_all(vectors, to);
#else
    store_by_blocks(vectors, to, 32 * kCount);
#endif
}

class Writer {
public:
    HWY_INLINE Writer(const RealRgb& settings, const Step& step, const Tile& tile)
        : high_(hn::Set(kU16, settings.high)),
          top_bits_(hn::Set(kU16, settings.top_bits)),
          to_{tile.at(step.outputs[0]), tile.at(step.outputs[step.outputs.size() / 2]), tile.at(step.outputs.back())},
          layout_(settings.layout),
          lanes_(settings.to),
          red_first_(settings.red_first) {}

    [[nodiscard]] HWY_INLINE bool packs() const { return lanes_ == Lanes::codes && layout_ == RgbLayout::packed; }

    // The iteration starts at `pixel`.
    HWY_INLINE void operator()(ptrdiff_t pixel, int half, const Colours& colours) const {
        if (lanes_ != Lanes::codes) return write_floats(pixel, half, colours);
        std::array codes{to_codes(colours[0], high_), to_codes(colours[1], high_), to_codes(colours[2], high_)};
        if (red_first_) codes = {codes[2], codes[1], codes[0]};
        const ptrdiff_t start = pixel + half * kSecondHalf;
        if (layout_ == RgbLayout::packed) {
            const U16 low = hn::Or(codes[0], hn::ShiftLeft<10>(codes[1]));
            const U16 high = hn::Or3(hn::ShiftRight<6>(codes[1]), hn::ShiftLeft<4>(codes[2]), top_bits_);
            auto [even, odd] = zip_blocks<uint16_t>(low, high);
            prefetch_ahead<2>(to_[0] + 4 * pixel + 2 * half * kVectorBytes);
            store_half(zip_blocks<uint32_t>(even, odd), to_[0] + 4 * start);
            return;
        }
        std::array<U8, 3> words;
        PIXMILL_UNROLL
        for (int colour = 0; colour < 3; ++colour) {
            words[colour] = shuffle(as_bytes(codes[colour]), in_each_block<kZip<2>>());
            if constexpr (kSpreads) words[colour] = collect<2>(words[colour]);
        }
        if (layout_ == RgbLayout::three) {
            prefetch_ahead<3>(to_[0] + 6 * pixel + 3 * half * kVectorBytes);
            store_three<2, true>(words, to_[0] + 6 * start, 96);
            return;
        }
        PIXMILL_UNROLL
        for (int colour = 0; colour < 3; ++colour) store_half(std::array{words[colour]}, to_[colour] + 2 * start);
    }

private:
    HWY_INLINE void write_floats(ptrdiff_t pixel, int half, const Colours& colours) const {
        const ptrdiff_t start = pixel + half * kSecondHalf;
        PIXMILL_UNROLL
        for (int colour = 0; colour < 3; ++colour) {
            Two<U8> floats = zip_blocks<uint32_t>(colours[colour][0], colours[colour][1]);
            if (lanes_ != Lanes::halves) {
                prefetch_ahead<2>(to_[colour] + 4 * pixel + 2 * half * kVectorBytes);
                store_half(floats, to_[colour] + 4 * start);
                continue;
            }
#if HWY_TARGET == HWY_AVX2
            floats = {hn::ConcatLowerLower(kU8, floats[1], floats[0]), hn::ConcatUpperUpper(kU8, floats[1], floats[0])};
#endif
            store_halves(hn::BitCast(kF32, floats[0]), to_[colour] + 2 * start);
            store_halves(hn::BitCast(kF32, floats[1]), to_[colour] + 2 * start + (kBlocks == 1 ? 8 : 32));
        }
    }

    U16 high_;
    U16 top_bits_;
    std::array<uint8_t*, 3> to_;
    RgbLayout layout_;
    Lanes lanes_;
    bool red_first_;
};

template <Storage kStorage, Across kAcross>
struct Family {
    static void run(const Step& step, const Tile& tile, int iterations) {
        const auto& settings = step.as<RealRgb>();
        Writer writer(settings, step, tile);
        const auto all = [](float value) HWY_ATTR { return hn::Set(kF32, value); };
        Two<F32> offsets{all(kCodeBase + settings.offsets[0]), all(kCodeBase + settings.offsets[1])};
        const F32 luma = all(settings.luma);
        const F32 bias = all(settings.bias);
        std::array chroma{all(settings.chroma[0]), all(settings.chroma[1]), all(settings.chroma[2]),
                          all(settings.chroma[3])};
        const auto write = [&](ptrdiff_t pixel, const YuvLanes& lanes) PIXMILL_LAMBDA {
            PIXMILL_UNROLL
            for (int half = 0; half < 2; ++half) {
                Colours colours;
                PIXMILL_UNROLL
                for (int odd = 0; odd < 2; ++odd) {
                    const auto input = [&](int index) PIXMILL_LAMBDA {
                        return codes_to_floats(kSpreads ? spread<4>(lanes[index][odd]) : lanes[index][odd], half,
                                               offsets[index == 0 ? 0 : 1]);
                    };
                    const F32 grey = hn::Add(bias, hn::Mul(input(0), luma));
                    const F32 cb = input(1);
                    const F32 cr = input(2);
                    colours[0][odd] = hn::Add(grey, hn::Mul(cb, chroma[0]));
                    colours[1][odd] = hn::Add(hn::Add(grey, hn::Mul(cb, chroma[1])), hn::Mul(cr, chroma[2]));
                    colours[2][odd] = hn::Add(grey, hn::Mul(cr, chroma[3]));
                }
                writer(pixel, half, colours);
            }
        };
        specialised_if(writer.packs(), [&]() PIXMILL_LAMBDA {
            read_yuv<kStorage, kAcross>(settings.reader, step, tile, iterations, write);
        });
    }
};

Kernel choose(const RealRgb& settings) {
    if constexpr (kFuses) return with_reader<Family>(settings.reader);
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const RealRgb& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

}  // namespace pixmill::cpu
#endif
