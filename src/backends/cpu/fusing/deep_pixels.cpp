// The fused steps that scale or weigh pixels in floats as they take them apart or put them together.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "backends/cpu/fusing/fuser.hpp"
#include "backends/cpu/fusing/quantizer.hpp"
#include "backends/cpu/packing.hpp"

namespace pixmill::cpu {
namespace {

using Way = RealPixels::Way;

// Whether the channel is real arithmetic on these components, unfiltered and in this order.
bool is_real_of(const Stage& stage, int index, const std::vector<int>& components) {
    const Channel& channel = stage.channels[index];
    const auto component = [&](const Term& term) {
        const Input& input = stage.inputs[term.input];
        return input.across.is_identity() && input.down.is_identity() ? input.component : kSpareLane;
    };
    return channel.arithmetic == Arithmetic::real && !channel.dithers &&
           std::ranges::equal(channel.terms, components, {}, component);
}

// `shift` is where the kernel finds the sample in its lane.
RealPixels::Lane lane_for(const Stage& stage, const Channel& channel, const Term& term, int shift) {
    const Format& from = *stage.source.format;
    const Input& input = stage.inputs[term.input];
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const bool has_limits = channel.clamps || !stage.destination.format->is_float();
    return {static_cast<uint16_t>(from.is_float() ? 0 : from.largest_code(input.component) << shift),
            static_cast<float>(input.offset << shift),
            std::ldexp(term.real, input.lift - shift),
            channel.real_bias,
            has_limits ? channel.low : -kInfinity,
            has_limits ? channel.high : kInfinity};
}

void set_lane(const Stage& stage, const Channel& channel, const Term& term, int lane, RealPixels& settings) {
    const Format& from = *stage.source.format;
    settings.lanes[lane] = lane_for(stage, channel, term, offset_of(from, stage.inputs[term.input].component) % 16);
    const bool is_limited = settings.to == Lanes::codes ? channel.low > 0 : std::isfinite(channel.low);
    settings.clamps = settings.clamps || (channel.clamps && is_limited);
    settings.flushes = channel.flushes && from.is_float();
}

}  // namespace

std::optional<Samples> Fuser::real_pixels(int channel, int row) {
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    const bool reads_pixels = has_deep_pixels(from);
    const Format& pixels = reads_pixels ? from : to;
    const Way way = !reads_pixels ? Way::to_pixels : to.model == Model::gray ? Way::to_gray : Way::to_planes;
    if (!has_deep_pixels(pixels) || (way == Way::to_planes && (to.plane_count == 1 || !to.is_float())))
        return std::nullopt;

    RealPixels settings{.way = way,
                        .pixel_lanes = lanes_in_plane(pixels, 0),
                        .from = stage_.source_is_finite ? Lanes::finite : stored_lanes(from),
                        .to = stored_lanes(to)};
    const int first = lane_of(pixels, 0);
    std::vector<int> made{first, kGreen, 2 - first, kAlpha};  // By lane.
    if (way == Way::to_gray) {
        // The kernels weigh words to codes and floats to floats. Mixed ends would not repay their code.
        if (from.is_float() != to.is_float() || !is_real_of(stage_, 0, {0, 1, 2})) return std::nullopt;
        made = {0};
        settings.reversed = first != 0;
        for (int lane = 0; lane < kColours; ++lane)
            set_lane(stage_, stage_.channels[0], stage_.channels[0].terms[lane], lane, settings);
    } else {
        const auto is_scaled = [&](int index) {
            return is_real_of(stage_, index, {index}) && stage_.channels[index].flushes == stage_.channels[0].flushes &&
                   (reads_pixels || lanes_in_plane(from, index) == 1);
        };
        if (!is_scaled(kAlpha)) made.pop_back();
        if (!std::ranges::all_of(made, is_scaled)) return std::nullopt;
        for (const int index : made)
            set_lane(stage_, stage_.channels[index], stage_.channels[index].terms[0], index_of(made, index), settings);
    }
    if (index_of(made, channel) == std::ssize(made)) return std::nullopt;

    const int count = iteration_ / 2;
    std::vector<Operand> operands;
    for (const int index : reads_pixels ? std::vector{0} : made) {
        operands.push_back(
            fused_operand(source_place(index, row), from.planes[from.components[index].plane].row_bytes(count)));
    }
    if (!reads_pixels) {
        const size_t bytes = lane_bytes(settings.to);
        settings.lift = static_cast<uint16_t>(1 << offset_of(to, 0) % 16);
        std::memcpy(&settings.spare, &constant_block(stage_, 0)[kColours * bytes], bytes);
        const auto is_like_first = [&](const RealPixels::Lane& lane) { return lane == settings.lanes[0]; };
        if (offset_of(from, 0) == 0 &&
            std::all_of(settings.lanes.begin(), settings.lanes.begin() + std::ssize(made), is_like_first))
            settings.expansion = find_expansion(stage_, 0);
    }
    constexpr std::array kNames{"pixels to gray", "pixels to planes", "planes to pixels"};
    Step step = builder_.start(kNames[static_cast<size_t>(way)], settings, std::move(operands));
    step.iteration_pixels = count;
    step.outputs.assign(reads_pixels ? made.size() : 1,
                        fused_operand(0, count * lane_bytes(settings.to) * (reads_pixels ? 1 : settings.pixel_lanes)));
    const int place = builder_.add(std::move(step));
    if (reads_pixels)
        return samples_in({.place = place + index_of(made, channel), .lanes = settings.to}, 0, to, channel);
    const int depth = to.components[channel].depth;
    return Samples{
        {.place = place}, layout_of(to, channel), depth, 0, depth % 16 == 0 || to.planes[0].filler == Plane{}.filler};
}

std::optional<Samples> Fuser::bytes_to_planes(int channel, int row) {
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    if (!has_byte_pixels(from) || !to.is_float() || to.plane_count == 1) return std::nullopt;
    BytePixels settings{.to_planes = true, .pixel_bytes = from.planes[0].block_bytes, .planes = stored_lanes(to)};
    const int count = is_real_of(stage_, kAlpha, {kAlpha}) ? kComponents : kColours;
    for (int index = 0; index < count; ++index) {
        const Channel& made = stage_.channels[index];
        if (channel >= count || !is_real_of(stage_, index, {index})) return std::nullopt;
        settings.lanes[index] = lane_for(stage_, made, made.terms[0], 0);
        settings.picks[index] = static_cast<uint8_t>(byte_of(from, index));
        settings.clamps = settings.clamps || (made.clamps && std::isfinite(made.low));
    }
    Step step = builder_.start("bytes to planes", settings,
                               {fused_operand(source_place(0, row), iteration_ * settings.pixel_bytes)});
    step.iteration_pixels = iteration_;
    step.outputs.assign(count, fused_operand(0, iteration_ * lane_bytes(settings.planes)));
    return samples_in({.place = builder_.add(std::move(step)) + channel, .lanes = settings.planes}, 0, to, channel);
}

std::optional<Samples> Fuser::planes_to_bytes(int channel, int row) {
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    if (!has_byte_pixels(to) || !from.is_float()) return std::nullopt;
    BytePixels settings{.pixel_bytes = to.planes[0].block_bytes,
                        .planes = stage_.source_is_finite ? Lanes::finite : stored_lanes(from)};
    // A constant byte is the bias of a lane that reads any plane, with a factor of 0.
    std::vector<int> components(settings.pixel_bytes);
    const auto constants = constant_block(stage_, 0);
    for (int byte = 0; byte < settings.pixel_bytes; ++byte)
        settings.lanes[byte] = {.bias = static_cast<float>(constants[byte]), .high = UINT8_MAX};
    for (int index = 0; index < kComponents; ++index) {
        const Channel& made = stage_.channels[index];
        if (index == kAlpha && made.arithmetic == Arithmetic::constant) continue;
        if (!is_real_of(stage_, index, {index}) || !is_plain(from, index, stored_lanes(from))) return std::nullopt;
        settings.lanes[byte_of(to, index)] = lane_for(stage_, made, made.terms[0], 0);
        components[byte_of(to, index)] = index;
    }
    std::vector<Operand> operands(components.size());
    std::ranges::transform(components, operands.begin(), [&](int component) {
        return fused_operand(source_place(component, row), iteration_ * lane_bytes(settings.planes));
    });
    Step step = builder_.start("planes to bytes", settings, std::move(operands));
    step.iteration_pixels = iteration_;
    step.outputs = {fused_operand(0, iteration_ * settings.pixel_bytes)};
    return Samples{
        {.place = builder_.add(std::move(step))}, layout_of(to, channel), to.components[channel].depth, 0, true};
}

}  // namespace pixmill::cpu
