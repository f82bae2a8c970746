#include "player/decoder.hpp"

#include <algorithm>

#include "messages/text.hpp"

namespace pixmill::view {
namespace {

bool is_chroma(const FormatInfo& info, size_t component) {
    return info.model == PIXMILL_MODEL_YUV && (component == 1 || component == 2);
}

Options for_showing(Options options) {
    options.backend = Backend::cpu;
    options.border = options.border.value_or(Colour{});
    return options;
}

}  // namespace

Decoder::Decoder(const apps::ClipInfo& clip, const Image& shown, const Options& options)
    : clip_(clip),
      info_(format_info(clip.image.format)),
      interlaced_(options.interlaced || options.field != SourceField::both),
      field_(options.field),
      to_rgba_(clip.image, shown, for_showing(options)),
      placement_(to_rgba_.placement()),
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

std::optional<int> Decoder::stored_at(int shown_axis, int place) const {
    const PixelRect& seen = placement_.visible;
    const double from_edge = place - (shown_axis == 0 ? seen.x : seen.y);
    if (from_edge < 0 || from_edge >= (shown_axis == 0 ? seen.width : seen.height)) return std::nullopt;
    const bool is_row = (shown_axis == 1) != transposes();
    const double* map = &placement_.to_source[is_row ? 3 : 0];
    const double position = map[shown_axis] * (place + 0.5) + map[2];
    const int last = (is_row ? clip_.image.height : clip_.image.width) - 1;
    const int index = std::clamp(static_cast<int>(position), 0, last);
    if (!is_row || field_ == SourceField::both) return index;
    const int kept = index / 2 * 2 + (field_ == SourceField::bottom ? 1 : 0);
    return kept <= last ? kept : std::max(kept - 2, 0);
}

void Decoder::decode(std::optional<size_t> component, std::span<std::byte> rgba) {
    if (!component) {
        return to_rgba_(apps::frame_at(apps::padded_layout(clip_.image, clip_.padding), frame_),
                        wrap(to_rgba_.destination(), rgba.data()));
    }
    const bool real = info_.sample == PIXMILL_SAMPLE_HALF || info_.sample == PIXMILL_SAMPLE_FLOAT;
    const auto scale = static_cast<float>(255 / components()[*component].peak);
    const float offset = real && is_chroma(info_, *component) ? 128 : 0.5F;  // Float chroma is centred on zero.
    const Image picture = shown();
    const std::array sides{picture.width, picture.height};
    const std::array steps{size_t{4}, size_t{4} * picture.width};
    const int along_rows = transposes() ? 1 : 0;  // The shown axis on which stored rows lie.
    std::vector<std::optional<int>> columns(sides[along_rows]);
    for (int place = 0; place < sides[along_rows]; ++place) columns[place] = stored_at(along_rows, place);
    std::ranges::fill(rgba, std::byte{});
    for (int line = 0; line < sides[1 - along_rows]; ++line) {
        const auto y = stored_at(1 - along_rows, line);
        if (!y) continue;
        const std::vector<float>& row = row_of(*component, *y);
        for (size_t place = 0; place < columns.size(); ++place) {
            const auto x = columns[place];
            if (!x) continue;
            const float level = row[column_of(*component, *x)] * scale + offset;
            std::fill_n(&rgba[line * steps[1 - along_rows] + place * steps[along_rows]], 4,
                        static_cast<std::byte>(static_cast<int>(level > 0 ? std::min(level, 255.0F) : 0)));
        }
    }
}

std::string Decoder::values_at(int x, int y) {
    auto column = stored_at(0, x);
    auto row = stored_at(1, y);
    if (transposes()) std::swap(column, row);
    if (!column || !row) return {};
    std::vector<std::string> values;
    for (size_t component = 0; component < components().size(); ++component) {
        values.push_back(
            apps::text("{} {}", components()[component].name, row_of(component, *row)[column_of(component, *column)]));
    }
    return apps::text("at {},{}: {}", *column, *row, apps::join(values, "  "));
}

}  // namespace pixmill::view
