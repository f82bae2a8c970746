#include "kernel/light/tables.hpp"

#include <algorithm>
#include <cstring>

#include "kernel/ir/kernel.hpp"

namespace pixmill::kernel {
namespace {

std::span<const std::byte> curve_of(const PixelStep& step) {
    if (const auto* own = std::get_if<CurveStep>(&step)) return std::as_bytes(std::span(own->curve.pieces));
    if (const auto* own = std::get_if<GainStep>(&step)) return std::as_bytes(std::span(own->curve.pieces));
    return {};
}

std::span<const std::byte> table_of(const PixelStep& step) {
    if (const auto* own = std::get_if<Lut1dStep>(&step)) return std::as_bytes(std::span(own->lut->values_1d));
    if (const auto* own = std::get_if<Lut3dStep>(&step)) return std::as_bytes(std::span(own->lut->points_3d));
    return curve_of(step);
}

}  // namespace

StepTables::StepTables(std::span<const PixelStep> steps) {
    for (const PixelStep& step : steps) {
        offsets.push_back(bytes);
        bytes += round_up(static_cast<int>(table_of(step).size()), kChunkBytes);
    }
}

bool has_curves(std::span<const PixelStep> steps) {
    return std::ranges::any_of(steps, [](const PixelStep& step) { return !curve_of(step).empty(); });
}

std::vector<uint32_t> pack_step_tables(std::span<const PixelStep> steps) {
    const StepTables tables(steps);
    std::vector<uint32_t> words(tables.bytes / kWordBytes);
    for (size_t index = 0; index < steps.size(); ++index) {
        const std::span table = table_of(steps[index]);
        if (!table.empty()) std::memcpy(&words[tables.offsets[index] / kWordBytes], table.data(), table.size());
    }
    return words;
}

}  // namespace pixmill::kernel
