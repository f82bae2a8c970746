#include "display/overlay.hpp"

#include <stb_easy_font.h>

#include <algorithm>

#include "messages/text.hpp"

namespace pixmill::view {
namespace {

// As compose.hlsl reads them.
constexpr uint8_t kPanel = 1;
constexpr uint8_t kText = 2;

constexpr int kLineHeight = 12;
constexpr int kMargin = 4;

// Room for the status and the help together.
constexpr Size kLeastMarks{400, 270};

// stb_easy_font has only printable ASCII, and reads out of bounds for anything else.
std::string in_ascii(std::string line) {
    std::replace_if(
        line.begin(), line.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return line;
}

int width_of(const std::string& line) { return stb_easy_font_width(in_ascii(line).data()); }

int zoom_for(Size window) {
    const int fitting = std::min(window.width / kLeastMarks.width, window.height / kLeastMarks.height);
    return std::clamp(fitting, 1, std::max(2, window.height / 500));
}

}  // namespace

Overlay::Overlay(Size window)
    : zoom_(zoom_for(window)),
      size_{(window.width + zoom_ - 1) / zoom_, (window.height + zoom_ - 1) / zoom_},
      marks_((static_cast<size_t>(size_.width) * size_.height + 3) / 4 * 4) {}

void Overlay::add_status(const std::vector<std::string>& lines) {
    std::vector<std::string> rows;
    for (const std::string& line : lines) {
        rows.emplace_back();
        for (const std::string_view word : apps::split(line, ' ')) {
            const bool full = width_of(rows.back() + std::string(word)) > size_.width - 2 * kMargin;
            if (full && !rows.back().empty()) rows.emplace_back();
            rows.back().append(word).push_back(' ');
        }
    }
    int widest = 0;
    for (const std::string& row : rows) widest = std::max(widest, width_of(row));
    fill(0, 0, widest + kMargin, static_cast<int>(rows.size()) * kLineHeight + kMargin, kPanel);
    for (int index = 0; index < std::ssize(rows); ++index) write(kMargin, kMargin + index * kLineHeight, rows[index]);
}

void Overlay::add_help(const std::vector<KeyHelp>& entries) {
    int keys = 0;
    int effects = 0;
    for (const KeyHelp& entry : entries) {
        keys = std::max(keys, width_of(entry.keys));
        effects = std::max(effects, width_of(entry.effect));
    }
    int top = size_.height - static_cast<int>(entries.size()) * kLineHeight;
    fill(0, top - kMargin, keys + effects + 5 * kMargin, size_.height, kPanel);
    for (const KeyHelp& entry : entries) {
        write(kMargin, top, entry.keys);
        write(keys + 4 * kMargin, top, entry.effect);
        top += kLineHeight;
    }
}

void Overlay::fill(int left, int top, int right, int bottom, uint8_t mark) {
    for (int y = std::max(top, 0); y < std::min(bottom, size_.height); ++y) {
        for (int x = left; x < std::min(right, size_.width); ++x) marks_[y * size_.width + x] = mark;
    }
}

void Overlay::write(int left, int top, std::string line) {
    struct Corner {
        float x, y, z;
        uint32_t colour;
    };
    using Stroke = std::array<Corner, 4>;
    constexpr size_t kMostStrokesInLetter = 16;
    std::vector<Stroke> strokes(line.size() * kMostStrokesInLetter);
    strokes.resize(stb_easy_font_print(0, 0, in_ascii(std::move(line)).data(), nullptr, strokes.data(),
                                       static_cast<int>(strokes.size() * sizeof(Stroke))));
    for (const Stroke& stroke : strokes) {
        fill(left + static_cast<int>(stroke[0].x), top + static_cast<int>(stroke[0].y),
             left + static_cast<int>(stroke[2].x), top + static_cast<int>(stroke[2].y), kText);
    }
}

}  // namespace pixmill::view
