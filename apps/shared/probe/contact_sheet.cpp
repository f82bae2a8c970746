#include "probe/contact_sheet.hpp"

#include <algorithm>

#include "messages/text.hpp"

namespace pixmill::probe {
namespace {

constexpr int kColumns = 4;
constexpr apps::Size kThumbnail{384, 256};
constexpr int kGap = 8;
constexpr int kDot = 3;  // Pixels to a dot of the font.
constexpr int kLabelHeight = 7 * kDot;
constexpr apps::Size kCell{kThumbnail.width + kGap, kLabelHeight + kThumbnail.height + kGap};
constexpr std::byte kSheetGrey{32};

// Three dots by five: an octal digit for each row, from the top.
constexpr std::string_view kLetters = "0123456789abcdefghijklmnopqrstuvwxyz_";
constexpr auto kGlyphs = std::to_array<uint16_t>(
    {075557, 026227, 071747, 071717, 055711, 074717, 074757, 071122, 075757, 075717, 025755, 065656, 034443,
     065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644,
     025563, 065655, 034216, 072222, 055557, 055552, 055775, 005250, 055222, 071247, 000007});

struct Tile {
    size_t rank;
    Reading reading;
};

std::byte* pixel_at(ContactSheet& sheet, int x, int y) {
    return &sheet.pixels[3 * (static_cast<size_t>(y) * sheet.image.width + x)];
}

void draw_label(ContactSheet& sheet, int left, int top, std::string_view label) {
    for (const char letter : label.substr(0, kThumbnail.width / (4 * kDot))) {
        const size_t index = kLetters.find(letter);
        const int glyph = index == std::string_view::npos ? 0 : kGlyphs[index];
        for (int y = 0; y < 5 * kDot; ++y) {
            for (int x = 0; x < 3 * kDot; ++x) {
                if ((glyph >> (14 - y / kDot * 3 - x / kDot) & 1) == 0) continue;
                std::fill_n(pixel_at(sheet, left + x, top + y), 3, std::byte{255});
            }
        }
        left += 4 * kDot;
    }
}

// Reads only some bands of rows, so that a huge frame takes little memory.
void draw_thumbnail(ContactSheet& sheet, int left, int top, Dump& dump, const Reading& reading) {
    const Layout stored = apps::padded_layout(reading.image, reading.padding);
    const int band = format_info(reading.image.format).subsampling_y;
    const int skip = std::max(reading.image.height / (2 * kThumbnail.height), 1);
    Image thinned = reading.image;
    if (skip > 1) thinned.height = thinned.height / (band * skip) * band;
    const Layout kept = layout(thinned);
    std::vector<uint8_t> frame(kept.frame_bytes);
    for (int plane = 0; plane < kept.planes; ++plane) {
        const int rows = std::max(band * kept.rows[plane] / thinned.height, 1);
        for (int row = 0; row < kept.rows[plane]; ++row) {
            dump.read(reading.offset + stored.offsets[plane] +
                          (row / rows * rows * skip + row % rows) * stored.strides[plane],
                      std::span(frame).subspan(kept.offsets[plane] + row * kept.strides[plane], kept.row_bytes[plane]));
        }
    }
    const double scale = std::min(static_cast<double>(kThumbnail.width) / reading.image.width,
                                  static_cast<double>(kThumbnail.height) / reading.image.height);
    const Image small{"rgb24", std::max(static_cast<int>(scale * reading.image.width), 1),
                      std::max(static_cast<int>(scale * reading.image.height), 1)};
    Converter(thinned, small, {.backend = Backend::cpu, .filter = ResizeFilter::area, .no_alpha_weighting = true})(
        wrap(thinned, frame.data()), Frame({pixel_at(sheet, left, top)}, {3 * sheet.image.width}));
}

std::vector<Tile> tiles_for(const std::vector<Reading>& readings) {
    std::vector<Tile> tiles;
    for (size_t index = 0; index < readings.size(); ++index) {
        const Reading& reading = readings[index];
        tiles.push_back({index + 1, reading});
        const auto swapped = with_colours_swapped(reading);
        if (!swapped) continue;
        tiles.push_back({index + 1, reading});
        tiles.back().reading.image.format = *swapped;
    }
    return tiles;
}

}  // namespace

ContactSheet draw_contact_sheet(Dump& dump, const std::vector<Reading>& readings) {
    const std::vector<Tile> tiles = tiles_for(readings);
    const int count = static_cast<int>(tiles.size());
    ContactSheet sheet{{"rgb24", kGap + kCell.width * std::min(count, kColumns),
                        kGap + kCell.height * ((count + kColumns - 1) / kColumns)},
                       {}};
    sheet.pixels.assign(frame_bytes(sheet.image), kSheetGrey);
    for (int index = 0; index < count; ++index) {
        const auto& [rank, reading] = tiles[index];
        const int left = kGap + index % kColumns * kCell.width;
        const int top = kGap + index / kColumns * kCell.height;
        draw_label(sheet, left, top, apps::lower_case(apps::text("{}  {}", rank, apps::describe(reading.image))));
        draw_thumbnail(sheet, left, top + kLabelHeight, dump, reading);
    }
    return sheet;
}

}  // namespace pixmill::probe
