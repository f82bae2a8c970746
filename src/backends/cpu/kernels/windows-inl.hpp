// Shuffles by tables that are made at run time, within the windows of Target. Like every Highway header, this is read
// once per target.
#if defined(PIXMILL_CPU_WINDOWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_WINDOWS_INL
#undef PIXMILL_CPU_WINDOWS_INL
#else
#define PIXMILL_CPU_WINDOWS_INL
#endif

#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

constexpr int kWindowCount = HWY_TARGET == HWY_AVX2 ? 2 : 1;  // In a vector.

HWY_INLINE U8 load_into_each_window(const uint8_t* from) {
#if HWY_TARGET == HWY_AVX2
    return hn::LoadDup128(kU8, from);
#else
    return hn::LoadU(kU8, from);
#endif
}

// The first three quarters of each window, side by side. What follows them is overwritten.
HWY_INLINE void store_three_quarters(U8 bytes, uint8_t* to) {
    store_window(bytes, 0, to);
    if constexpr (kWindowCount == 2) store_window(bytes, 1, to + 12);
}

// Picks bytes within each window.
class Picker {
public:
    HWY_INLINE void set(const uint8_t* indices) {
        indices_ = hn::LoadU(kU8, indices);
#if HWY_TARGET == HWY_AVX3_DL
        used_ = ~_mm512_movepi8_mask(indices_.raw);
#endif
    }

#if HWY_TARGET == HWY_AVX3_DL
    HWY_INLINE U8 operator()(U8 windows) const {
        return U8{_mm512_maskz_permutexvar_epi8(used_, indices_.raw, windows.raw)};
    }
    // The picked bytes must be zero in `rest`.
    [[nodiscard]] HWY_INLINE U8 into(U8 rest, U8 windows) const {
        return U8{_mm512_mask_permutexvar_epi8(rest.raw, used_, indices_.raw, windows.raw)};
    }
#else
    HWY_INLINE U8 operator()(U8 windows) const { return hn::TableLookupBytesOr0(windows, indices_); }
    [[nodiscard]] HWY_INLINE U8 into(U8 rest, U8 windows) const { return hn::Or(rest, (*this)(windows)); }
#endif

private:
    U8 indices_;
#if HWY_TARGET == HWY_AVX3_DL
    __mmask64 used_;
#endif
};

// To the left, by amounts in the form that Target::rotates_by_count gives.
HWY_INLINE U16 rotate(U16 lanes, U16 amounts) {
#if HWY_TARGET == HWY_AVX3_DL
    return U16{_mm512_shldv_epi16(lanes.raw, lanes.raw, amounts.raw)};
#else
    return hn::Or(hn::Mul(lanes, amounts), multiply_high(lanes, amounts));
#endif
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
