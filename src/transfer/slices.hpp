// Cuts a job into bands of rows, so that one band's upload, another's kernel and a third's download overlap.
#pragma once

#include <atomic>

#include "plan/plan.hpp"

namespace pixmill::stream {

// Less is worth neither a slice's calls to the driver nor waking a thread. The tests lower it, to slice small frames.
inline std::atomic<int64_t> grain_bytes{512 << 10};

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

struct Traffic {
    int64_t upload_bytes;  // Of a whole frame.
    int64_t download_bytes;
    bool staged;   // At either end.
    bool crowded;  // Other jobs are on the same bus.
};

class Slices {
public:
    static constexpr int kMost = 13;

    Slices(const Plan& plan, RowRange rows, const Traffic& traffic);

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
