// The kernels that resample, on codes or on floats.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/filter.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

template <Lanes kFrom>
void widen(const Step& step, const Tile& tile, int turns) {
    const uint8_t* from = tile.at(step.inputs[0]);
    uint8_t* to = tile.at(step.outputs[0]);
    constexpr ptrdiff_t kAdvance = kVectorBytes / 4 * lane_bytes(kFrom);
    for (int turn = 0; turn < turns; ++turn, from += 2 * kAdvance, to += 2 * kVectorBytes) {
        store(load_finite<kFrom>(from), to);
        store(load_finite<kFrom>(from + kAdvance), to + kVectorBytes);
    }
}

class Rounder {
public:
    HWY_INLINE explicit Rounder(const Rounding& rounding)
        : bias_(hn::Set(kU16, rounding.bias)),
          low_(hn::Set(kU16, rounding.low)),
          high_(hn::Set(kU16, rounding.high)),
          shift_(rounding.shift),
          idle_(rounding == Rounding{}) {}

    HWY_INLINE U16 operator()(U16 sum) const {
        if (HWY_LIKELY(idle_)) return sum;
        return hn::Min(hn::Max(hn::ShiftRightSame(hn::Add(sum, bias_), shift_), low_), high_);
    }
    HWY_INLINE F32 operator()(F32 sum) const { return sum; }

private:
    U16 bias_;
    U16 low_;
    U16 high_;
    int shift_;
    bool idle_;
};

template <class T, int kTaps>
class Taps {
public:
    using Vector = hn::Vec<hn::ScalableTag<T>>;

    HWY_INLINE Taps(const Step& step, const Tile& tile) {
        PIXMILL_UNROLL
        for (int tap = 0; tap < kTaps; ++tap) {
            from_[tap] = tile.at(step.inputs[tap]);
            weights_[tap] = hn::Set(kTag, static_cast<T>(step.as<Sum>().weights[tap]));
        }
    }

    template <int kStride>
    [[nodiscard]] HWY_INLINE Vector sum(ptrdiff_t at) const {
        if constexpr (kStride > 1) {
            return hn::ConcatEven(kTag, sum<kStride / 2>(at + kStride / 2 * kVectorBytes), sum<kStride / 2>(at));
        } else {
            Vector total = hn::Mul(load(kTag, from_[0] + at), weights_[0]);
            PIXMILL_UNROLL
            for (int tap = 1; tap < kTaps; ++tap) {
                total = hn::Add(total, hn::Mul(load(kTag, from_[tap] + at), weights_[tap]));
            }
            return total;
        }
    }

private:
    static constexpr hn::ScalableTag<T> kTag{};
    std::array<Vector, kTaps> weights_;
    std::array<const uint8_t*, kTaps> from_;
};

template <class T, int kTaps, int kStride>
void sum(const Step& step, const Tile& tile, int turns) {
    const Taps<T, kTaps> taps(step, tile);
    const Rounder round(step.as<Sum>().rounding);
    uint8_t* const to = tile.at(step.outputs[0]);
    PIXMILL_TWICE
    for (ptrdiff_t at = 0; at < turns * kVectorBytes; at += kVectorBytes) {
        store(round(taps.template sum<kStride>(at * kStride)), to + at);
    }
}

// The commonest filter down spares its inputs a step of their own.
template <Lanes kFrom>
void widen_and_sum(const Step& step, const Tile& tile, int turns) {
    const auto& weights = step.as<Sum>().weights;
    const F32 upper_weight = hn::Set(kF32, static_cast<float>(weights[0]));
    const F32 lower_weight = hn::Set(kF32, static_cast<float>(weights[1]));
    const uint8_t* const upper = tile.at(step.inputs[0]);
    const uint8_t* const lower = tile.at(step.inputs[1]);
    uint8_t* const to = tile.at(step.outputs[0]);
    for (ptrdiff_t lane = 0; lane < turns * (kVectorBytes / 4); lane += kVectorBytes / 4) {
        const ptrdiff_t at = lane * lane_bytes(kFrom);
        store(hn::Add(hn::Mul(load_finite<kFrom>(upper + at), upper_weight),
                      hn::Mul(load_finite<kFrom>(lower + at), lower_weight)),
              to + 4 * lane);
    }
}

template <class T, Blend kBlend>
void stretch(const Step& step, const Tile& tile, int turns) {
    const Stretcher<T, kBlend> stretcher(step.as<Stretch>());
    const Rounder round(step.as<Stretch>().rounding);
    const ptrdiff_t advance = step.inputs[0].advance;
    const uint8_t* from = tile.at(step.inputs[0]);
    uint8_t* to = tile.at(step.outputs[0]);
    PIXMILL_TWICE
    for (int turn = turns; turn > 0; --turn, from += advance, to += kVectorBytes) {
        store(round(stretcher(from, advance)), to);
    }
}

Kernel choose_widen(const Widen& settings) {
    switch (settings.from) {
    case Lanes::codes: return widen<Lanes::codes>;
    case Lanes::halves: return widen<Lanes::halves>;
    default: return widen<Lanes::floats>;
    }
}

template <class T>
Kernel sum_of(const Sum& settings) {
    if (settings.stride == 4) return settings.taps == 4 ? sum<T, 4, 4> : sum<T, kMaxTaps, 4>;
    if (settings.stride == 2) return settings.taps == 2 ? sum<T, 2, 2> : sum<T, 3, 2>;
    constexpr std::array<Kernel, kMaxTaps> kByTaps{sum<T, 1, 1>, sum<T, 2, 1>, sum<T, 3, 1>, sum<T, 4, 1>,
                                                   sum<T, 5, 1>};
    return kByTaps.at(settings.taps - 1);
}

Kernel choose_sum(const Sum& settings) {
    if (settings.from == Lanes::halves) return widen_and_sum<Lanes::halves>;
    if (settings.from == Lanes::floats) return widen_and_sum<Lanes::floats>;
    if (settings.from != settings.lanes) return widen_and_sum<Lanes::codes>;
    return settings.lanes == Lanes::codes ? sum_of<uint16_t>(settings) : sum_of<float>(settings);
}

Kernel choose_stretch(const Stretch& settings) {
    const bool adds = settings.blend == Blend::add;
    if (settings.lanes == Lanes::codes) return adds ? stretch<uint16_t, Blend::add> : stretch<uint16_t, Blend::weigh>;
    return adds ? stretch<float, Blend::add> : stretch<float, Blend::weigh>;
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const Widen& settings) {
    return PIXMILL_FOR_TARGET(target, choose_widen)(settings);
}

Kernel find_kernel(const Target& target, const Sum& settings) {
    return PIXMILL_FOR_TARGET(target, choose_sum)(settings);
}

Kernel find_kernel(const Target& target, const Stretch& settings) {
    return PIXMILL_FOR_TARGET(target, choose_stretch)(settings);
}

}  // namespace pixmill::cpu
#endif
