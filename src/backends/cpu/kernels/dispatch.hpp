// Picks one target's version of a function. Highway's own dispatch is for the whole process; this is per converter.
#pragma once

#include <hwy/highway.h>

#include "backends/cpu/targets.hpp"

#define PIXMILL_FOR_TARGET(target, function)                                                        \
    ::pixmill::cpu::for_target<decltype(&HWY_STATIC_DISPATCH(function))>(                           \
        target, HWY_CHOOSE_AVX3_DL(function), HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), \
        HWY_CHOOSE_SSE4(function), HWY_CHOOSE_NEON(function), &HWY_STATIC_DISPATCH(function))

namespace pixmill::cpu {

template <class Function>
Function for_target(const Target& target, Function vbmi2, Function avx512, Function avx2, Function sse4, Function neon,
                    Function baseline) {
    switch (target.highway_bit) {
    case HWY_AVX3_DL: return vbmi2 != nullptr ? vbmi2 : avx512;
    case HWY_AVX3: return avx512;
    case HWY_AVX2: return avx2;
    case HWY_SSE4: return sse4;
    case HWY_NEON: return neon;
    default: return baseline;
    }
}

}  // namespace pixmill::cpu
