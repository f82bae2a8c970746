// Rows of frames that will soon be needed, for a loop that only computes to fetch on the side.
#pragma once

#include "frame/side.hpp"
#include "frame/view.hpp"

namespace pixmill::cpu {

class Lookahead {
public:
    // At most twice. The rows are the picture's, and are limited to it.
    void add(const Side& side, const FrameView& frame, RowRange rows) {
        rows.end = std::min(rows.end, side.height);
        for (int index = 0; index < side.format->plane_count && rows.first < rows.end; ++index) {
            const Plane& plane = side.format->planes[index];
            const auto [first, end] = plane_rows(plane, rows);
            planes_.at(count_++) = {frame[index], first, end, plane.row_bytes(side.width)};
            bytes_ += int64_t{end - first} * plane.row_bytes(side.width);
        }
    }

    [[nodiscard]] int64_t bytes() const { return bytes_; }

    // The address of the next so many bytes, which may run past their row; 0 when there are no more.
    uintptr_t take(int64_t bytes) {
        if (next_ == count_) return 0;
        Rows& rows = planes_[next_];
        const uintptr_t address = reinterpret_cast<uintptr_t>(rows.plane.row(rows.first)) + offset_;
        offset_ += bytes;
        if (offset_ >= rows.bytes) {
            offset_ = 0;
            if (++rows.first == rows.end) ++next_;
        }
        return address;
    }

private:
    struct Rows {
        PlaneView plane;
        int first;
        int end;
        int bytes;
    };

    std::array<Rows, size_t{2} * kMaxPlanes> planes_{};
    int count_ = 0;
    int next_ = 0;
    int64_t offset_ = 0;
    int64_t bytes_ = 0;
};

}  // namespace pixmill::cpu
