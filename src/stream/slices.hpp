// Cuts a job into bands of rows, so that one band's upload, another's kernel and a third's download overlap.
#pragma once

#include "plan/plan.hpp"

namespace pixmill::stream {

// Stored rows of each plane of one end.
struct Band {
    std::array<RowRange, kMaxPlanes> planes{};
    int64_t bytes = 0;
};

struct Slice {
    RowRange rows;
    Band source;  // What the rows need beyond what earlier slices brought.
    Band destination;
};

class Slices {
public:
    static constexpr int kMost = 32;

    // `bus_bytes` is what a whole frame sends over the bus.
    Slices(const Plan& plan, RowRange rows, int64_t bus_bytes);

    [[nodiscard]] int count() const { return count_; }
    const Slice& operator[](int index) const { return slices_[index]; }

private:
    void add(const Plan& plan, RowRange rows);

    std::array<Slice, kMost> slices_;
    int count_ = 0;
};

// Copies part `part` of `parts` of a band between two frames in host memory, and no byte between rows.
void copy_part(const Side& side, const Band& band, int part, int parts, const FrameView& from, const FrameView& to);

}  // namespace pixmill::stream
