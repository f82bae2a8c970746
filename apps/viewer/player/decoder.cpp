#include "player/decoder.hpp"

#include <algorithm>

#include "messages/text.hpp"

namespace pixmill::view {
namespace {

bool is_chroma(const FormatInfo& info, size_t component) {
    return info.model == PIXMILL_MODEL_YUV && (component == 1 || component == 2);
}

}  // namespace

Decoder::Decoder(const apps::ClipInfo& clip, bool interlaced)
    : clip_(clip),
      info_(format_info(clip.image.format)),
      interlaced_(interlaced),
      to_rgba_(clip.image, {"rgba"}, {.backend = Backend::cpu, .interlaced = interlaced}),
      samples_(clip) {}

void Decoder::set_frame(const std::byte* frame) {
    frame_ = frame;
    unpacked_ = false;
}

const std::vector<float>& Decoder::row_of(size_t component, int y) {
    if (!std::exchange(unpacked_, true)) samples_.load(frame_);
    const int down = is_chroma(info_, component) ? info_.subsampling_y : 1;
    const int row = interlaced_ ? y / (2 * down) * 2 + y % 2 : y / down;
    samples_.read_row(component, std::min(row, components()[component].size.height - 1), row_);
    return row_;
}

int Decoder::column_of(size_t component, int x) const {
    return is_chroma(info_, component) ? x / info_.subsampling_x : x;
}

void Decoder::decode(std::optional<size_t> component, std::span<std::byte> rgba) {
    if (!component) {
        return to_rgba_(apps::frame_at(apps::padded_layout(clip_.image, clip_.padding), frame_),
                        wrap(to_rgba_.destination(), rgba.data()));
    }
    const bool real = info_.sample == PIXMILL_SAMPLE_HALF || info_.sample == PIXMILL_SAMPLE_FLOAT;
    const auto scale = static_cast<float>(255 / components()[*component].peak);
    const float offset = real && is_chroma(info_, *component) ? 128 : 0.5F;  // Float chroma is centred on zero.
    std::byte* pixel = rgba.data();
    for (int y = 0; y < clip_.image.height; ++y) {
        const std::vector<float>& row = row_of(*component, y);
        for (int x = 0; x < clip_.image.width; ++x) {
            const float level = row[column_of(*component, x)] * scale + offset;
            pixel = std::fill_n(pixel, 4,
                                static_cast<std::byte>(static_cast<int>(level > 0 ? std::min(level, 255.0F) : 0)));
        }
    }
}

std::string Decoder::values_at(int x, int y) {
    std::vector<std::string> values;
    for (size_t component = 0; component < components().size(); ++component) {
        values.push_back(
            apps::text("{} {}", components()[component].name, row_of(component, y)[column_of(component, x)]));
    }
    return apps::join(values, "  ");
}

}  // namespace pixmill::view
