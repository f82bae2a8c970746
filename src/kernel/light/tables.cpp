#include "kernel/light/tables.hpp"

#include <cstring>

#include "kernel/ir/kernel.hpp"

namespace pixmill::kernel {
namespace {

std::span<const std::byte> curve_of(const PixelStep& step) {
    if (const auto* own = std::get_if<CurveStep>(&step)) return std::as_bytes(std::span(own->curve.pieces));
    if (const auto* own = std::get_if<GainStep>(&step)) return std::as_bytes(std::span(own->curve.pieces));
    return {};
}

std::span<const std::byte> lut_of(const PixelStep& step) {
    if (const auto* own = std::get_if<Lut1dStep>(&step)) return std::as_bytes(std::span(own->lut->values_1d));
    if (const auto* own = std::get_if<Lut3dStep>(&step)) return std::as_bytes(std::span(own->lut->points_3d));
    return {};
}

}  // namespace

StepTables::StepTables(std::span<const PixelStep> steps) {
    for (const PixelStep& step : steps) {
        offsets.push_back(curve_bytes);
        curve_bytes += static_cast<int>(curve_of(step).size());
    }
    bytes = curve_bytes = round_up(curve_bytes, kCurveBytesMultiple);
    for (size_t index = 0; index < steps.size(); ++index) {
        if (lut_of(steps[index]).empty()) continue;
        offsets[index] = bytes;
        bytes += round_up(static_cast<int>(lut_of(steps[index]).size()), kChunkBytes);
    }
}

std::vector<uint32_t> pack_step_tables(std::span<const PixelStep> steps) {
    const StepTables tables(steps);
    std::vector<uint32_t> words(tables.bytes / kWordBytes);
    for (size_t index = 0; index < steps.size(); ++index) {
        for (const std::span table : {curve_of(steps[index]), lut_of(steps[index])}) {
            if (!table.empty()) std::memcpy(&words[tables.offsets[index] / kWordBytes], table.data(), table.size());
        }
    }
    return words;
}

}  // namespace pixmill::kernel
