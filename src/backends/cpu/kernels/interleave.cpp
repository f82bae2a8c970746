// Planes of words to pixels of a lower depth.
#include "backends/cpu/kernels/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/interleave.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/order-inl.hpp"
#include "backends/cpu/kernels/quantize-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

template <bool kPacks>
void run(const Step& step, const Tile& tile, int iterations) {
    const auto& settings = step.as<Interleave>();
    Scaler scaler(settings.quantizer);
    const U16 factor = hn::Set(kU16, settings.alignment.factor);
    const U8 spare = hn::Set(kU8, settings.spare);
    const U16 top_bits = hn::Set(kU16, static_cast<uint16_t>(settings.spare << 8));
    const RgbLayout layout = settings.layout;
    const bool reads_fourth = step.inputs.size() == 4;
    std::array from{tile.at(step.inputs[0]), tile.at(step.inputs[1]), tile.at(step.inputs[2]),
                    tile.at(step.inputs.back())};
    uint8_t* const to = tile.at(step.outputs[0]);
    const auto scaled = [&](U8 words) PIXMILL_LAMBDA { return scaler(hn::Mul(as_words(words), factor)); };
    scaler.specialise([&]() PIXMILL_LAMBDA {
        for (ptrdiff_t pixel = 0; pixel < iterations * kVectorBytes; pixel += kVectorBytes / (kPacks ? 2 : 1)) {
            if constexpr (kPacks) {
                const auto code = [&](int input) PIXMILL_LAMBDA {
                    prefetch_ahead<1>(from[input] + 2 * pixel);
                    return hn::ShiftRight<6>(scaled(load(kU8, from[input] + 2 * pixel)));
                };
                const U16 green = code(1);
                prefetch_ahead<2>(to + 4 * pixel);
                store_all(zip<uint16_t>(hn::Or(code(0), hn::ShiftLeft<10>(green)),
                                        hn::Or3(hn::ShiftRight<6>(green), hn::ShiftLeft<4>(code(2)), top_bits)),
                          to + 4 * pixel);
                continue;
            }
            const auto bytes = [&](int input) PIXMILL_LAMBDA {
                prefetch_ahead<2>(from[input] + 2 * pixel);
                Two<U8> words = load_alternate_blocks(from[input] + 2 * pixel);
                return top_bytes(scaled(words[0]), scaled(words[1]));
            };
            std::array three{bytes(0), bytes(1), bytes(2)};
            if (layout == RgbLayout::three) {
                prefetch_ahead<3>(to + 3 * pixel);
                store_three<1, true>(three, to + 3 * pixel);
                continue;
            }
            const U8 fourth = reads_fourth ? bytes(3) : spare;
            prefetch_ahead<4>(to + 4 * pixel);
            if (layout == RgbLayout::four) {
                store_four({three[0], three[1], three[2], fourth}, to + 4 * pixel);
            } else {
                store_four({fourth, three[0], three[1], three[2]}, to + 4 * pixel);
            }
        }
    });
}

Kernel choose(const Interleave& settings) {
    if constexpr (kFuses) return settings.layout == RgbLayout::packed ? run<true> : run<false>;
    return nullptr;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Interleave& settings) {
    return PIXMILL_FOR_TARGET(target, choose)(settings);
}

}  // namespace pixmill::cpu
#endif
