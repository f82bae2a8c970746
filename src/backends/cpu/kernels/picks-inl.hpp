// The kernel of Picks. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_PICKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_PICKS_INL
#undef PIXMILL_CPU_PICKS_INL
#else
#define PIXMILL_CPU_PICKS_INL
#endif

#include "backends/cpu/kernels/windows-inl.hpp"
#include "backends/cpu/resize_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

template <ptrdiff_t kBytes>
HWY_INLINE auto pick_from_window(const uint8_t* from, const uint8_t* table) {
    if constexpr (kBytes == 16) {
        const hn::Full128<uint8_t> block;
        return hn::TableLookupBytesOr0(load(block, from), load(block, table));
    } else {
        Picker picker;
        picker.set(table);
        return picker(load(kU8, from));
    }
}

// A count of 0 stands for any.
template <ptrdiff_t kBytes, int kWindows>
HWY_NOINLINE void pick_from_windows(const Picks& picks, const uint8_t* from, const uint8_t* next_row, uint8_t* to) {
    const ptrdiff_t reach = kBytes * (kWindows == 0 ? picks.windows : kWindows);
    const uint8_t* tables = picks.tables.data();
    const auto picked = [&](int32_t start) PIXMILL_LAMBDA {
        for (ptrdiff_t at = 0; kBytes * kWindows != 16 && at < reach; at += kLineBytes)
            hwy::Prefetch(next_row + start + at);
        auto bytes = pick_from_window<kBytes>(from + start, tables);
        for (ptrdiff_t at = kBytes; at < reach; at += kBytes)
            bytes = hn::Or(bytes, pick_from_window<kBytes>(from + start + at, tables + at));
        tables += reach;
        return bytes;
    };
    uint8_t* const last = to + picks.bytes - kBytes;
    const int32_t* start = picks.starts.data();
    PIXMILL_TWICE
    for (; to < last; to += kBytes) {
        if constexpr (kBytes == kLineBytes) prefetch_ahead<1>(to);
        store(picked(*start++), to);
    }
    store(picked(*start), last);
}

template <ptrdiff_t kBytes, int... kWindows>
auto* picks_kernel(int windows, std::integer_sequence<int, kWindows...> /*unrolled*/) {
    constexpr std::array kByWindows{pick_from_windows<kBytes, kWindows>...};
    return kByWindows[windows < std::ssize(kByWindows) ? windows : 0];
}

inline void pick(const Picks& picks, const uint8_t* from, const uint8_t* next_row, uint8_t* to) {
#if HWY_TARGET == HWY_AVX3_DL
    if (picks.window_bytes == kVectorBytes)
        return picks_kernel<kVectorBytes>(picks.windows, std::make_integer_sequence<int, 4>())(picks, from, next_row,
                                                                                               to);
#endif
    picks_kernel<16>(picks.windows, std::make_integer_sequence<int, 8>())(picks, from, next_row, to);
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
