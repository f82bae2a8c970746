// Applies a Quantizer. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_QUANTIZE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_QUANTIZE_INL
#undef PIXMILL_CPU_QUANTIZE_INL
#else
#define PIXMILL_CPU_QUANTIZE_INL
#endif

#include "backends/cpu/fused_kernels.hpp"
#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

// All but the last shift, so the code stays in the top bits.
class Scaler {
public:
    HWY_INLINE explicit Scaler(const Quantizer& quantizer)
        : factor_(hn::Set(kU16, static_cast<uint16_t>(quantizer.factor))),
          bias_(hn::Set(kU16, quantizer.bias)),
          black_(hn::Set(kU16, quantizer.black)),
          shrinks_(quantizer.factor < Quantizer::kOne),
          enlarges_(quantizer.factor > Quantizer::kOne) {}

    HWY_INLINE U16 operator()(U16 aligned) const {
        if (shrinks_) {
            aligned = multiply_high(aligned, factor_);
        } else if (enlarges_) {
            aligned = hn::SaturatedSub(aligned, black_);
            aligned = hn::SaturatedAdd(aligned, multiply_high(aligned, factor_));
        }
        return hn::SaturatedAdd(aligned, bias_);
    }

    // Runs a copy of the loop that has no branches of this class.
    template <class Loop>
    HWY_INLINE void specialise(const Loop& loop) const {
        if (shrinks_) return loop();
        specialised_if(enlarges_, loop);
    }

    [[nodiscard]] HWY_INLINE bool scales() const { return shrinks_ || enlarges_; }

private:
    U16 factor_;
    U16 bias_;
    U16 black_;
    bool shrinks_;
    bool enlarges_;
};

// The top bytes of two vectors, in the order that narrow_blocks gives.
HWY_INLINE U8 top_bytes(U16 lower, U16 upper) {
    return narrow_blocks(hn::BitCast(kI16, hn::ShiftRight<8>(lower)), hn::BitCast(kI16, hn::ShiftRight<8>(upper)));
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
