// The fused steps from YUV to RGB.
#include <algorithm>
#include <cmath>

#include "backends/cpu/fusing/fuser.hpp"
#include "backends/cpu/packing.hpp"

namespace pixmill::cpu {
namespace {

int alignment_shift(const Stage& stage, const Input& input) {
    return 16 - stage.source.format->components[input.component].depth - input.weight_bits();
}

// Whether chroma lies in words, and is doubled across by a linear filter that the readers have.
bool doubles_words(const Format& from, const Input& chroma, int row) {
    const auto across = across_of(chroma.across);
    return storage_of(from) >= Storage::words && rows_of(chroma.down, row) &&
           (across == Across::up_cosited || across == Across::up_centred);
}

}  // namespace

// Straight from the frame where the reader knows its layout and filters, and else from rows that other steps make.
std::vector<Operand> Fuser::read_yuv(int first_chroma, int row, YuvReader& reader) {
    const Format& from = *stage_.source.format;
    const Input& luma = input_of(kGreen, 0);
    const Input& chroma = input_of(kGreen, 1);
    const auto storage = storage_of(from);
    const auto across = across_of(chroma.across);
    const auto rows = rows_of(chroma.down, row);
    const std::array components{first_chroma, 3 - first_chroma};
    if (!storage || !across || !rows || (*across <= Across::repeat && rows->down != Down::one)) {
        const auto lifting = [&](const Input& input) {
            return Alignment{static_cast<uint16_t>(1 << alignment_shift(stage_, input))};
        };
        reader = {.storage = Storage::words, .luma = lifting(luma), .chroma = lifting(chroma)};
        const auto summed = [&](int term) { return inputs_.sum(input_of(kGreen, term), row).read(0, iteration_); };
        return {summed(0), summed(components[0]), summed(components[1]), summed(components[0]), summed(components[1])};
    }

    reader = {*storage,
              rows->down,
              *across,
              alignment_of(from, 0),
              alignment_of(from, 1),
              split_table(from, *storage, first_chroma)};
    for (int which = 0; which < 2; ++which) {
        const int byte = *storage == Storage::byte_pairs ? byte_of(from, components[which]) : which;
        for (int at = 0; at < 16; ++at)
            reader.pairs[which][at] = at % 2 == 0 ? kNoByte : static_cast<uint8_t>(at - 1 + byte);
    }
    const auto operand = [&](int component, int source_row) {
        const Plane& plane = from.planes[from.components[component].plane];
        return fused_operand(source_place(component, source_row), plane.row_bytes(iteration_),
                             component == 0 ? Across::same : *across, plane.block_bytes);
    };
    return {operand(0, row), operand(components[0], rows->near), operand(components[1], rows->near),
            operand(components[0], rows->far), operand(components[1], rows->far)};
}

// The destination's alpha, where it is or can be made a plain row of bytes.
std::optional<Operand> Fuser::alpha_bytes(int row) {
    const Format& from = *stage_.source.format;
    if (!quantizers_[kAlpha] || from.planes[from.components[kAlpha].plane].block_bytes != lane_bytes_of(from, kAlpha))
        return std::nullopt;
    if (keeps_bytes(kAlpha)) return fused_operand(source_place(kAlpha, row), iteration_);
    const auto samples = resample(kAlpha, row);
    if (!samples) return std::nullopt;
    return fused_operand(samples->stream.place, iteration_);
}

std::optional<Samples> Fuser::narrow_rgb(int channel, int row) {
    const Format& to = *stage_.destination.format;
    const auto& channels = stage_.channels;
    NarrowRgb settings;
    settings.layout = byte_layout_of(to).value_or(RgbLayout::planes);
    const auto is_unclipped = [&](int colour) {
        return channels[colour].low == 0 && channels[colour].high == to.largest_code(colour);
    };
    if (is_packed_as(to, 2, 5, 6) && is_unclipped(0) && is_unclipped(kGreen)) settings.layout = RgbLayout::packed;
    const auto has_greens_depth = [&](int colour) {
        return to.components[colour].depth == to.components[kGreen].depth;
    };
    if (settings.layout != RgbLayout::packed && !(has_greens_depth(0) && has_greens_depth(2))) return std::nullopt;

    std::optional<Operand> alpha;
    if (settings.layout == RgbLayout::four || settings.layout == RgbLayout::four_alpha_first) {
        alpha = alpha_bytes(row);
        settings.reads_alpha = alpha.has_value();
        settings.alpha = constant_block(stage_, 0)[settings.layout == RgbLayout::four ? 3 : 0];
    }
    if (channel == kAlpha && !alpha) return std::nullopt;

    const bool in_planes = settings.layout == RgbLayout::planes;
    const int first = in_planes || offset_of(to, 0) < offset_of(to, 2) ? 0 : 2;
    const int first_chroma = first == 0 ? 2 : 1;
    const auto factor = [&](int colour, int term) {
        return static_cast<uint16_t>(std::abs(channels[colour].terms[term].fixed));
    };
    const auto bias = [&](int colour) { return static_cast<int16_t>(channels[colour].fixed_bias); };
    settings.luma = {factor(first, 0), factor(kGreen, 0)};
    settings.chroma = {factor(first, 1), factor(kGreen, first_chroma), factor(kGreen, 3 - first_chroma),
                       factor(2 - first, 1)};
    settings.biases = {bias(first), bias(kGreen), bias(2 - first)};
    settings.shift = channels[0].shift;
    settings.low = static_cast<uint8_t>(channels[0].low);
    settings.high = static_cast<uint8_t>(channels[0].high);
    std::vector<Operand> operands = read_yuv(first_chroma, row, settings.reader);
    if (alpha) operands.push_back(*alpha);

    Step step = builder_.start("YUV to RGB", settings, std::move(operands));
    step.iteration_pixels = iteration_;
    step.outputs.assign(in_planes ? kColours : 1,
                        fused_operand(0, in_planes ? iteration_ : to.planes[0].row_bytes(iteration_)));
    const int place = builder_.add(std::move(step));
    const int depth = to.components[channel].depth;
    if (in_planes) return Samples{{.place = place + channel}, {.block_bytes = 1}, depth};
    return Samples{{.place = place}, layout_of(to, channel), depth, 0, true};
}

std::optional<Samples> Fuser::real_rgb(int channel, int row) {
    const Format& to = *stage_.destination.format;
    const auto& channels = stage_.channels;
    const Channel& green = channels[kGreen];
    const Input& luma = input_of(kGreen, 0);
    const Input& chroma = input_of(kGreen, 1);
    const auto is_like_green = [&](const Channel& colour) {
        const bool is_limited = colour.clamps && (to.is_float() || colour.low > 0);
        return !is_limited && !colour.dithers && colour.high == green.high && colour.real_bias == green.real_bias &&
               colour.terms[0].real == green.terms[0].real;
    };
    const bool filters_floats = alignment_shift(stage_, chroma) < 0;
    if (channel == kAlpha || stage_.source.format->sample != Sample::integer ||
        (filters_floats && !doubles_words(*stage_.source.format, chroma, row)) ||
        !std::all_of(channels.begin(), channels.begin() + kColours, is_like_green)) {
        return std::nullopt;
    }

    RealRgb settings{.reader = {}, .to = stored_lanes(to), .bias = green.real_bias, .filters_floats = filters_floats};
    if (settings.to == Lanes::codes) {
        if (filters_floats && byte_layout_of(to) > RgbLayout::three) settings.layout = *byte_layout_of(to);
        if (is_packed_as(to, 6, 16, 16)) settings.layout = RgbLayout::three;
        if (is_packed_as(to, 4, 10, 10)) settings.layout = RgbLayout::packed;
        settings.high = static_cast<uint16_t>(green.high);
    }
    const bool in_planes = settings.layout == RgbLayout::planes;
    settings.red_first = !in_planes && offset_of(to, 0) < offset_of(to, 2);
    if (settings.layout > RgbLayout::three) {
        const auto block = constant_block(stage_, 0);
        settings.top_bits =
            static_cast<uint16_t>(settings.layout == RgbLayout::four_alpha_first ? block[0] : block[3] << 8);
    }
    const auto offset = [&](const Input& input) {
        return std::ldexp(static_cast<float>(input.offset), alignment_shift(stage_, input));
    };
    const auto factor = [&](int colour, int term) {
        const Input& input = input_of(colour, term);
        return std::ldexp(channels[colour].terms[term].real, input.lift - alignment_shift(stage_, input));
    };
    settings.offsets = {offset(luma), offset(chroma)};
    settings.luma = factor(kGreen, 0);
    settings.chroma = {factor(2, 1), factor(kGreen, 1), factor(kGreen, 2), factor(0, 1)};
    std::vector<Operand> operands = read_yuv(1, row, settings.reader);

    Step step = builder_.start("YUV to deep RGB", settings, std::move(operands));
    step.iteration_pixels = iteration_;
    const int bytes = in_planes ? iteration_ * lane_bytes(settings.to) : to.planes[0].row_bytes(iteration_);
    step.outputs.assign(in_planes ? kColours : 1, fused_operand(0, bytes));
    const int place = builder_.add(std::move(step));
    if (in_planes) return samples_in({.place = place + 2 - channel, .lanes = settings.to}, 0, to, channel);
    return Samples{{.place = place}, layout_of(to, channel), to.components[channel].depth, 0, true};
}

}  // namespace pixmill::cpu
