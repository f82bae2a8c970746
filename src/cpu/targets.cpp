#include "cpu/targets.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <vector>

#include "common/text.hpp"
#include "cpu/converter.hpp"

namespace pixmill::cpu {
namespace {

constexpr auto kTargets = std::to_array<Target>({
    {"avx512", "512-bit vectors, AVX-512 with VBMI2", HWY_AVX3_DL, 64, 64, true},
    {"avx2", "256-bit vectors", HWY_AVX2, 32, 16, false},
    {"sse4", "128-bit vectors", HWY_SSE4, 16, 16, false},
    {"neon", "128-bit vectors", HWY_NEON, 16, 16, false},
    {"portable", "plain C++ that any processor runs", HWY_EMU128, 16, 16, false},
});

bool is_available(const Target& target) {
    // Asking the processor takes tens of microseconds in a virtual machine.
    static const int64_t available = (hwy::SupportedTargets() | HWY_STATIC_TARGET) & HWY_TARGETS;
    return (available & target.highway_bit) != 0;
}

}  // namespace

std::span<const Device> targets() {
    static const auto* const devices = [] {
        auto* all = new std::vector<Device>;
        for (const Target& target : kTargets) {
            if (is_available(target)) all->push_back({std::string(target.name), std::string(target.detail)});
        }
        return all;
    }();
    return *devices;
}

const Target& find_target(std::string_view name) {
    if (name.empty()) name = targets().front().name;
    const auto named = [&](const Target& target) { return target.name == name; };
    const auto found = std::find_if(kTargets.begin(), kTargets.end(), named);  // NOLINT(readability-qualified-auto)
    if (found != kTargets.end() && is_available(*found)) return *found;

    std::string choices;
    for (const Device& device : targets()) choices += concat(choices.empty() ? "" : ", ", device.name);
    if (found == kTargets.end()) refuse("there is no CPU target '", name, "'; this machine runs ", choices);
    const bool built = (found->highway_bit & HWY_TARGETS) != 0;
    fail(Status::unavailable, "the CPU target ", name, built ? " needs another processor" : " is not in this build",
         "; this machine runs ", choices);
}

}  // namespace pixmill::cpu
