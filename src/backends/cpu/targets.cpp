#include "backends/cpu/targets.hpp"

#include "backends/cpu/kernels/highway_targets.hpp"
// Only after that.
#include <hwy/targets.h>

#include <algorithm>
#include <vector>

#include "backends/cpu/converter.hpp"
#include "common/fork.hpp"
#include "common/text.hpp"
#include "format/spellings.hpp"

namespace pixmill::cpu {
namespace {

constexpr auto kTargets = std::to_array<Target>({
    {"avx512", "512-bit vectors, AVX-512 with VBMI2", HWY_AVX3_DL, 64, 64, true},
    {"avx512bw", "512-bit vectors, AVX-512 without VBMI2", HWY_AVX3, 64, 16, false},
    {"avx2", "256-bit vectors", HWY_AVX2, 32, 16, false},
    {"sse4", "128-bit vectors", HWY_SSE4, 16, 16, false},
    {"neon", "128-bit vectors", HWY_NEON, 16, 16, false},
    {"portable", "plain C++ that any processor runs", HWY_EMU128, 16, 16, false, false},
});

// Highway's shared library spends 5 ms on loading, and asks for AES, which no kernel uses. So it is left out wherever
// the compiler can tell as well.
int64_t supported_targets() {
#if HWY_ARCH_X86 && (HWY_COMPILER_GCC || HWY_COMPILER_CLANG) && !defined(_MSC_VER)
    __builtin_cpu_init();
    const bool sse4 = __builtin_cpu_supports("sse4.2");
    const bool avx2 =
        sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
    const bool vbmi2 = avx512 && __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
                       __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bitalg") &&
                       __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("gfni") &&
                       __builtin_cpu_supports("vpclmulqdq");
    return (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0) | (vbmi2 ? HWY_AVX3_DL : 0);
#elif HWY_ARCH_ARM_A64
    return HWY_NEON;
#else
    return hwy::SupportedTargets();
#endif
}

// Both AVX-512 targets are built together, and the older one shuffles with AVX2's kernels.
constexpr int64_t kBuilt = (HWY_TARGETS & ~HWY_AVX3) | ((HWY_TARGETS & HWY_AVX3) != 0 ? HWY_AVX3_DL : 0) |
                           ((HWY_TARGETS & HWY_AVX2) != 0 ? HWY_TARGETS & HWY_AVX3 : 0);

bool is_available(const Target& target) {
    return (made_once([] { return (supported_targets() | HWY_STATIC_TARGET) & kBuilt; }) & target.highway_bit) != 0;
}

}  // namespace

std::span<const Device> targets() {
    return made_once([] {
        std::vector<Device> all;
        for (const Target& target : kTargets) {
            if (is_available(target)) all.push_back({std::string(target.name), std::string(target.detail)});
        }
        return all;
    });
}

const Target& shuffle_target(const Target& target) {
    if (target.vector_bytes <= 2 * target.window_bytes) return target;
    return *std::ranges::find(kTargets, HWY_AVX2, &Target::highway_bit);
}

const Target& find_target(std::string_view name) {
    if (name.empty()) name = targets().front().name;
    const auto named = [&](const Target& target) { return std::ranges::equal(target.name, name, {}, {}, lower_case); };
    const auto found = std::find_if(kTargets.begin(), kTargets.end(), named);  // NOLINT(readability-qualified-auto)
    if (found != kTargets.end() && is_available(*found)) return *found;

    std::string choices;
    for (const Device& device : targets()) choices += concat(choices.empty() ? "" : ", ", device.name);
    if (found == kTargets.end()) refuse("there is no CPU target '", printable(name), "'; this machine runs ", choices);
    const bool built = (found->highway_bit & kBuilt) != 0;
    fail(Status::unavailable, "the CPU target ", name, built ? " needs another processor" : " is not in this build",
         "; this machine runs ", choices);
}

}  // namespace pixmill::cpu
