// Sets the instruction sets that Highway compiles a file for. It comes before any Highway header.
#pragma once

// One AVX-512 build of each kernel serves every processor that can run it.
#ifndef PIXMILL_AVX512_TARGET
#define PIXMILL_AVX512_TARGET HWY_AVX3
#endif

#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS (~(PIXMILL_HIGHWAY_TARGETS))
#define HWY_DISABLE_PCLMUL_AES
// GCC before 12.3 miscompiles a vectorised high multiply of the emulated target, which pixmill does not use.
#define HWY_BROKEN_EMU128 0
