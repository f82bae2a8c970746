// A resampling's second pass: from a block's lines to its results, both in shared memory.
#pragma once

#include "kernel/lower/thread.hpp"
#include "kernel/resample/axis.hpp"
#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {

// One thread's share of a group: an entry, in some neighbouring lines.
class ResultMaker {
public:
    // `item` numbers the shares. Those from `items` on do nothing.
    ResultMaker(Thread& thread, const BlockShape& shape, const PlaneGroup& group, BlockAxis& axis, Value item);

    static int items(const PlaneGroup& group) { return group.entries * (group.lines / group.lines_per_thread); }

    // Gives the words of the results. The lines hold all that is needed, from source sample `start` on.
    Values from_whole_lines(Value start);

    // The same in steps, for lines that hold a chunk at a time.
    [[nodiscard]] Values empty_sums() const;
    Values add_chunk(const Values& sums, Value start);
    [[nodiscard]] Values finish(const Values& sums) const;

    void store(const Values& results);

private:
    [[nodiscard]] int words() const { return group_.lines_per_thread / shape_.lines_per_word; }
    [[nodiscard]] Values add_tap(Values sums, const Place& column, Value weight) const;
    [[nodiscard]] Place column_at(Value column) const;
    [[nodiscard]] Values finish_fixed(const Values& sums) const;

    struct Rounding {
        Value start;
        Value shift;
    };

    Thread& thread_;
    const Resampling& resampling_;
    const BlockShape& shape_;
    const PlaneGroup& group_;
    BlockAxis& axis_;
    Value has_work_;  // Absent if every thread has.
    Value part_;      // Which lines.
    Value index_;     // Which entry.
    AxisEntry entry_;
    std::vector<Rounding> roundings_;  // Method::fixed: by plane.
};

}  // namespace pixmill::kernel
