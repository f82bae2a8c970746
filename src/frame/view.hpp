// Where a frame lies in memory, and ranges of its rows and columns.
#pragma once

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
};

}  // namespace pixmill
