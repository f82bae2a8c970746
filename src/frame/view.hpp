// Where a frame lies in memory, and ranges of its rows and columns.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "format/format.hpp"

namespace pixmill {

// Frames as back ends see them: checked, and with row 0 at the top of the picture.
struct PlaneView {
    std::byte* data = nullptr;
    int64_t stride = 0;

    [[nodiscard]] std::byte* row(int index) const { return data + index * stride; }
};

using FrameView = std::array<PlaneView, kMaxPlanes>;

// Rows of the destination picture. Both ends are on whole chroma rows, or `end` is the height.
struct RowRange {
    int first = 0;
    int end = 0;
};

// The stored rows of a destination plane that a range covers.
constexpr RowRange plane_rows(const Plane& plane, RowRange rows) {
    return {plane.rows(rows.first), plane.rows(rows.end)};
}

// Pixels of a picture, or samples of one component.
struct Region {
    int left = 0;
    int top = 0;
    int right = 0;  // Like `bottom`, one past the last.
    int bottom = 0;

    bool operator==(const Region&) const = default;

    [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }
    [[nodiscard]] RowRange rows() const { return {top, bottom}; }
    [[nodiscard]] bool holds(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
};

// The smallest that holds both.
inline Region joined(Region a, Region b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

inline Region intersection(Region a, Region b) {
    return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

// The samples of a grid that cover these pixels.
inline Region samples_of(Region pixels, int step_x, int step_y) {
    if (pixels.empty()) return {};
    return {pixels.left / step_x, pixels.top / step_y, divide_up(pixels.right, step_x),
            divide_up(pixels.bottom, step_y)};
}

// By component, on its own grid. Empty for one that is absent or not read.
using Regions = std::array<Region, kComponents>;

inline Regions regions_of(const Format& format, Region pixels) {
    Regions regions{};
    for (int index = 0; index < kComponents; ++index) {
        const Component& component = format.components[index];
        if (component.present()) regions[index] = samples_of(pixels, component.step_x, component.step_y);
    }
    return regions;
}

// The part of a frame from a pixel on, which starts a block and a row in every plane.
inline FrameView view_from(const Format& format, FrameView view, int left, int top) {
    for (int index = 0; index < format.plane_count; ++index) {
        view[index].data = view[index].row(format.planes[index].rows(top)) + format.planes[index].row_bytes(left);
    }
    return view;
}

}  // namespace pixmill
