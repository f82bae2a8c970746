#include "backends/cpu/fusing.hpp"

#include <numeric>

#include "backends/cpu/packing.hpp"

namespace pixmill::cpu {
namespace {

constexpr int kColours = 3;

bool is_bytes(const Component& component) {
    return component.depth == 8 && std::all_of(component.bit_offsets.begin(), component.bit_offsets.end(),
                                               [](int bit) { return bit % 8 == 0; });
}

bool has_byte_pixels(const Format& format) {
    const Plane& plane = format.planes[0];
    return format.plane_count == 1 && plane.block_pixels == 1 && (plane.block_bytes == 3 || plane.block_bytes == 4) &&
           !plane.big_endian && std::all_of(format.components.begin(), format.components.begin() + kColours, is_bytes);
}

int byte_of(const Format& format, int component) { return format.components[component].bit_offsets[0] / 8; }

bool is_fixed_matrix(const Channel& channel) {
    return channel.arithmetic == Arithmetic::fixed && channel.terms.size() > 1;
}

MatrixRow<int16_t, int32_t> row_by_component(const Stage& stage, int channel, const std::array<int, 3>& offsets) {
    return fixed_row(
        stage.channels[channel], [&](const Term& term) { return stage.inputs[term.input].component; }, offsets);
}

// Luma that the kernel can pick from one window: as stored if that is every byte or every other, else unpacked.
Operand luma_operand(const Format& from, int row, Builder& builder, Inputs& inputs, YuvToPixels& settings) {
    const Target& target = builder.target();
    SampleLayout layout = layout_of(from, 0);
    Operand operand{.place = builder.source_place(from.components[0].plane, row)};
    const bool is_direct = is_bytes(from.components[0]) && layout.block_bytes <= 2 * layout.block_samples;
    if (!is_direct) {
        const Value value = inputs.unpack({0}, row);
        layout = value.layout();
        operand = value.read(0, 0);
    }
    const int pixels = target.vector_bytes / 4;
    settings.luma_indices.fill(kNoByte);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        for (int byte = 0; byte < (is_direct ? 1 : 2); ++byte) {
            settings.luma_indices[4 * pixel + byte] = static_cast<uint8_t>(bit_position(layout, pixel) / 8 + byte);
        }
    }
    operand.advance = pixels / layout.block_samples * layout.block_bytes;
    operand.high = target.window_bytes;
    return operand;
}

void arrange_pixels(const Stage& stage, const Target& target, YuvToPixels& settings) {
    const auto constant = constant_block(stage, 0);
    settings.pixel_indices.fill(kNoByte);
    for (int pixel = 0; pixel < target.vector_bytes / 4; ++pixel) {
        const int start = target.start_of(pixel, settings.pixel_bytes);
        const int red = pixel / 4 * 16 % target.window_bytes + pixel % 4 * 2;
        const std::array places{red, red + 1, red + 9};
        std::copy_n(constant.begin(), settings.pixel_bytes, &settings.constant[start]);
        for (int colour = 0; colour < kColours; ++colour) {
            settings.pixel_indices[start + byte_of(*stage.destination.format, colour)] =
                static_cast<uint8_t>(places[colour]);
        }
    }
}

std::optional<Samples> try_yuv_to_pixels(const Stage& stage, int channel, int row, Builder& builder, Inputs& inputs) {
    const Format& from = *stage.source.format;
    const Format& to = *stage.destination.format;
    if (from.model != Model::yuv || to.model != Model::rgb || !has_byte_pixels(to)) return std::nullopt;
    // Green has all three inputs.
    const Channel& green = stage.channels[1];
    if (green.terms.size() != kColours) return std::nullopt;
    const Input& luma = stage.inputs[green.terms[0].input];
    const Input& chroma = stage.inputs[green.terms[1].input];

    // Sums are scaled until their results start at bit 16 or above.
    const int scale = std::max(16 - green.shift, 0);
    const int lift = chroma.lift + scale;
    if (std::max(chroma.offset, inputs.largest(chroma) + 1 - chroma.offset) << lift > -INT16_MIN) return std::nullopt;
    YuvToPixels settings{.chroma = {},
                         .chroma_offset = static_cast<uint16_t>(chroma.offset << lift),
                         .late_shift = green.shift + scale - 16,
                         .pixel_bytes = to.planes[0].block_bytes};
    const std::array offsets{luma.offset << luma.lift, 0, 0};
    const auto shared = row_by_component(stage, 1, offsets);
    for (int colour = 0; colour < kColours; ++colour) {
        const auto own = row_by_component(stage, colour, offsets);
        if (!is_fixed_matrix(stage.channels[colour]) || stage.channels[colour].shift != green.shift)
            return std::nullopt;
        if (own.factors[0] != shared.factors[0] || own.bias != shared.bias || own.low != 0 || own.high != UINT8_MAX) {
            return std::nullopt;
        }
        settings.chroma_factors[colour] = {own.factors[1], own.factors[2]};
    }
    settings.luma_factor = shared.factors[0] * (1 << (luma.lift + scale));
    settings.bias = shared.bias * (1 << scale);

    const Target& target = builder.target();
    const int pixels = target.vector_bytes / 4;
    const Value pairs = inputs.filter_down(chroma, {1, 2}, row);
    settings.chroma = make_stretch(chroma.across, pairs, 1 << lift, target);
    Operand chroma_operand = pairs.read(reach_of(chroma.across).first, 2 * pixels / chroma.across.period());
    chroma_operand.high = target.vector_bytes;
    const Operand luma_samples = luma_operand(from, row, builder, inputs, settings);
    arrange_pixels(stage, target, settings);

    Step step = builder.start("YUV to pixels", settings, {luma_samples, chroma_operand});
    step.turn_pixels = pixels;
    step.outputs = {{.advance = pixels * settings.pixel_bytes, .high = target.vector_bytes}};
    return Samples{{.place = builder.add(std::move(step))}, layout_of(to, channel), 8, 0, true};
}

void pick_components(const Format& from, const Target& target, PixelsToYuv& settings) {
    for (auto& indices : settings.indices) indices.fill(kNoByte);
    for (int pixel = 0; pixel < target.vector_bytes / 4; ++pixel) {
        for (int colour = 0; colour < kColours; ++colour) {
            const int start = target.start_of(pixel, settings.pixel_bytes) % target.window_bytes;
            const auto index = static_cast<uint8_t>(start + byte_of(from, colour));
            if (settings.taps == 1) {
                settings.indices[colour / 2][4 * pixel + colour % 2 * 2] = index;
            } else {
                settings.indices[0][pixel / 2 * 8 + 2 * colour + pixel % 2] = index;
                if (pixel % 2 == 0) settings.indices[1][pixel / 2 * 8 + 2 * colour] = index;
            }
        }
    }
}

std::optional<Samples> try_pixels_to_yuv(const Stage& stage, int channel, int row, Builder& builder) {
    const Format& from = *stage.source.format;
    const Format& to = *stage.destination.format;
    if (!has_byte_pixels(from) || to.components[channel].depth != 8) return std::nullopt;
    const Input& input = stage.inputs[stage.channels[channel].terms[0].input];
    const std::vector<Tap>& down = input.down.taps(row);
    const bool halved = input.across.advance == 2;
    if (halved ? down.size() > 2 || 1 << input.down.weight_bits != std::ssize(down) : input.resamples())
        return std::nullopt;

    std::array channels{channel, channel};
    if (halved) channels = byte_of(to, 1) <= byte_of(to, 2) ? std::array{1, 2} : std::array{2, 1};
    PixelsToYuv settings{.shift = stage.channels[channel].shift,
                         .pixel_bytes = from.planes[0].block_bytes,
                         .input_rows = static_cast<int>(down.size()),
                         .taps = static_cast<int>(input.across.taps(0).size())};
    for (int side = 0; side < 2; ++side) {
        const Channel& made = stage.channels[channels[side]];
        if (!is_fixed_matrix(made) || made.shift != settings.shift) return std::nullopt;
        std::array<int, 3> offsets{};
        for (const Term& term : made.terms)
            offsets[stage.inputs[term.input].component] = stage.inputs[term.input].offset;
        settings.rows[side] = row_by_component(stage, channels[side], offsets);
    }
    const Target& target = builder.target();
    pick_components(from, target, settings);

    std::vector<Operand> rows;
    rows.reserve(down.size());
    const int advance = target.vector_bytes * settings.pixel_bytes;
    for (const Tap& tap : down) {
        rows.push_back({builder.source_place(0, input.down.unclamped_index(row, tap)), 0, advance,
                        reach_of(input.across).first * settings.pixel_bytes,
                        advance + (4 - settings.pixel_bytes) * target.window_bytes / 4});
    }
    Step step = builder.start("pixels to YUV", settings, rows);
    step.turn_pixels = target.vector_bytes;
    step.outputs = {{.advance = target.vector_bytes, .high = target.vector_bytes}};
    const SampleLayout layout{.block_bytes = halved ? 2 : 1, .bit_offsets = {channel == channels[0] ? 0 : 8}};
    return Samples{{.place = builder.add(std::move(step))}, layout, 8};
}

// Halving the rows of bytes needs no unpacking: whole rows are averaged as they are stored.
std::optional<Samples> try_average(const Stage& stage, int channel, int row, Builder& builder) {
    const Channel& made = stage.channels[channel];
    const Input& input = stage.inputs[made.terms[0].input];
    const Component& component = stage.source.format->components[input.component];
    const std::vector<Tap>& down = input.down.taps(row);
    const bool is_mean = made.arithmetic == Arithmetic::fixed && made.terms[0].fixed == 1 && made.shift == 1 &&
                         made.fixed_bias == input.offset + 1 && input.lift == 0 && !made.clamps;
    if (!is_mean || !is_bytes(component) || !input.across.is_identity() || input.weight_bits() != 1 ||
        down.size() != 2) {
        return std::nullopt;
    }
    const int bytes = builder.target().vector_bytes;
    std::vector<Operand> rows;
    rows.reserve(down.size());
    for (const Tap& tap : down) {
        rows.push_back(
            {builder.source_place(component.plane, input.down.unclamped_index(row, tap)), 0, bytes, 0, bytes});
    }
    const Plane& plane = stage.source.format->planes[component.plane];
    Step step = builder.start("average", Average{}, rows);
    const int common = std::gcd(bytes, plane.block_bytes);
    step.turn_pixels = bytes / common * plane.block_pixels;
    step.pixel_turns = plane.block_bytes / common;
    step.outputs = {{.advance = bytes, .high = bytes}};
    return Samples{{.place = builder.add(std::move(step))}, layout_of(*stage.source.format, input.component), 8};
}

}  // namespace

std::optional<Samples> try_fused(const Stage& stage, int channel, int row, Builder& builder, Inputs& inputs) {
    if (stage.channels[channel].terms.size() == 1) return try_average(stage, channel, row, builder);
    if (!is_fixed_matrix(stage.channels[channel])) return std::nullopt;
    if (const auto samples = try_yuv_to_pixels(stage, channel, row, builder, inputs)) return samples;
    return try_pixels_to_yuv(stage, channel, row, builder);
}

}  // namespace pixmill::cpu
