#include "cpu/converter.hpp"

#include "common/float_mode.hpp"
#include "reference/reference.hpp"

namespace pixmill::cpu {

std::span<const Device> targets() {
    static const Device* const scalar = new Device{"scalar", "no SIMD kernels yet"};
    return {scalar, 1};
}

Converter::Converter(const Plan& plan, int /*threads*/, std::string_view /*target*/) : plan_(plan) {}

void Converter::run(const FrameView& source, const FrameView& destination, RowRange rows) const {
    const StandardFloatMode mode;
    reference::convert(plan_, source, destination, rows);
}

std::string Converter::describe() const { return "scalar code"; }

}  // namespace pixmill::cpu
