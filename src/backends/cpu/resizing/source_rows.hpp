// The rows that a group's pass down reads: the source's own, or a ring of rows that were unpacked, picked or too short.
#pragma once

#include "backends/cpu/resizing/groups.hpp"

namespace pixmill::cpu {

// A stream is one such row for each source row. Unpacked planes have one each, and a weighted group has one more, for
// q.
class SourceRows {
public:
    // No call of `select` is for more than `most_columns`.
    SourceRows(const ResizeJob& job, const Group& group, int most_columns, Scratch& scratch);

    [[nodiscard]] int streams() const { return streams_; }

    // So many taps of one entry can be held at once.
    [[nodiscard]] int most_taps() const { return most_taps_; }

    // The source columns that are needed from now on or, where the pass across comes first, its entries.
    void select(int first, int end);

    // The column at which the rows start.
    [[nodiscard]] int first_column() const { return first_column_; }

    // As RowSum::last_iteration.
    [[nodiscard]] ptrdiff_t last_iteration() const {
        return ring_.data == nullptr ? row_lanes_ - job_.vector_bytes : PTRDIFF_MAX;
    }

    // How many rows further on the next entry starts, for prefetching.
    void expect(int rows) { next_bytes_ = rows * plane_.stride; }

    // Of stream 0. The others follow at `stream_stride`.
    const uint8_t* row(int index) {
        if (ring_.data == nullptr) return stored(index);
        const int slot = index & (slots_ - 1);
        if (held_[slot] != index) fetch(index, slot);
        return ring_.row(ptrdiff_t{slot} * streams_);
    }
    // The row's address in the frame, for prefetching.
    [[nodiscard]] const uint8_t* stored(int index) const {
        return reinterpret_cast<const uint8_t*>(plane_.row(index)) + first_byte_;
    }
    [[nodiscard]] ptrdiff_t stream_stride() const { return ring_.stride; }

    static constexpr int kMostTaps = 64;

private:
    void fetch(int index, int slot);
    void unpack(int index, int first, int end, ScratchRows to);
    void make_opacity(int index, int first, int end, ScratchRows unpacked) const;
    void filter_alpha(int index, int first, int end, uint8_t* to) const;

    const ResizeJob& job_;
    const Group& group_;
    const ResampledPlane& first_plane_;
    PlaneView plane_;
    ptrdiff_t row_lanes_;
    int streams_ = 1;
    int most_taps_ = kMostTaps;
    int slots_ = 1;
    std::array<int, 4 * kMostTaps> held_;  // By slot: the source row.
    std::pair<int, int> selected_{};
    int first_column_ = 0;
    int first_byte_ = 0;
    ptrdiff_t next_bytes_ = 0;
    ScratchRows ring_;
    ScratchRows unfiltered_;  // Where the pass across comes first.
    ScratchRows alpha_;       // A row as it is stored, and the sums down.
};

}  // namespace pixmill::cpu
