// The fused step between packed RGB and pixels of bytes.
#include "backends/cpu/fusing/fuser.hpp"
#include "backends/cpu/fusing/quantizer.hpp"
#include "backends/cpu/packing.hpp"

namespace pixmill::cpu {

std::optional<Samples> Fuser::requantize(int channel, int row) {
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    const bool packs = has_byte_pixels(from) && (is_packed_as(to, 2, 5, 6) || is_packed_as(to, 4, 10, 10));
    const bool unpacks = is_packed_as(from, 2, 5, 6) &&
                         (is_packed_as(to, 3, 8, 8) || is_packed_as(to, 4, 8, 8) || is_packed_as(to, 4, 8, 8, 8));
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
        builder_.start("requantize", settings, {fused_operand(source_place(0, row), turn_ * settings.from_bytes)});
    step.turn_pixels = turn_;
    step.outputs = {fused_operand(0, turn_ * settings.to_bytes)};
    return Samples{
        {.place = builder_.add(std::move(step))}, layout_of(to, channel), to.components[channel].depth, 0, true};
}

}  // namespace pixmill::cpu
