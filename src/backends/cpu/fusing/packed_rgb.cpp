// The fused steps that change the depth of RGB as they pack or unpack it.
#include "backends/cpu/fusing/fuser.hpp"
#include "backends/cpu/fusing/quantizer.hpp"
#include "backends/cpu/packing.hpp"

namespace pixmill::cpu {

std::optional<Samples> Fuser::requantize(int channel, int row) {
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    const bool from_gray = from.model == Model::gray && from.planes[0].block_bytes == 1 && lane_bytes_of(from, 0) == 1;
    const bool from_pixels = from.model == Model::rgb && has_byte_pixels(from);
    const bool packs =
        ((from_pixels || from_gray) && is_packed_as(to, 2, 5, 6)) || (from_pixels && is_packed_as(to, 4, 10, 10));
    const bool unpacks = is_packed_as(from, 2, 5, 6) && byte_layout_of(to);
    if (!packs && !unpacks) return std::nullopt;
    const auto factor = [&](int colour) { return find_rounding_factor(stage_, colour, Requantize::kLift); };
    const auto outer = factor(0);
    const auto green = factor(1);
    if (!outer || !green || factor(2) != outer) return std::nullopt;

    const Format& packed = packs ? to : from;
    const int low = packed.components[0].bit_offsets[0] == 0 ? 0 : 2;
    const auto byte = [&](int colour) { return static_cast<uint8_t>(byte_of(packs ? from : to, colour)); };
    const Requantize settings{from.planes[0].block_bytes,
                              to.planes[0].block_bytes,
                              {byte(low), byte(1), byte(2 - low), 0},
                              *outer,
                              *green,
                              constant_block(stage_, 0)[unpacks && byte(1) == 2 ? 0 : 3]};
    Step step =
        builder_.start("requantize", settings, {fused_operand(source_place(0, row), iteration_ * settings.from_bytes)});
    step.iteration_pixels = iteration_;
    step.outputs = {fused_operand(0, iteration_ * settings.to_bytes)};
    return Samples{
        {.place = builder_.add(std::move(step))}, layout_of(to, channel), to.components[channel].depth, 0, true};
}

std::optional<Samples> Fuser::interleave(int channel, int row) {
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    const std::optional<RgbLayout> layout = is_packed_as(to, 4, 10, 10) ? RgbLayout::packed : byte_layout_of(to);
    if (!layout || from.model != Model::rgb) return std::nullopt;
    const auto is_like_red = [&](int index) {
        return quantizers_[index] && quantizers_[index] == quantizers_[0] && !is_moved(stage_.channels[index]) &&
               lane_bytes_of(from, index) == 2 && offset_of(from, index) == 0;
    };
    const bool has_alpha = is_like_red(kAlpha);
    if (!is_like_red(0) || !is_like_red(kGreen) || !is_like_red(2) || (channel == kAlpha && !has_alpha))
        return std::nullopt;

    const auto operand = [&](int index) { return fused_operand(source_place(index, row), 2 * iteration_); };
    const int first = offset_of(to, 0) < offset_of(to, 2) ? 0 : 2;
    std::vector<Operand> planes{operand(first), operand(kGreen), operand(2 - first)};
    if (has_alpha) planes.push_back(operand(kAlpha));
    const Interleave settings{alignment_of(from, 0), *quantizers_[0], *layout,
                              constant_block(stage_, 0)[layout == RgbLayout::four_alpha_first ? 0 : 3]};
    Step step = builder_.start("interleave", settings, std::move(planes));
    step.iteration_pixels = iteration_;
    step.outputs = {fused_operand(0, to.planes[0].row_bytes(iteration_))};
    return Samples{
        {.place = builder_.add(std::move(step))}, layout_of(to, channel), to.components[channel].depth, 0, true};
}

}  // namespace pixmill::cpu
