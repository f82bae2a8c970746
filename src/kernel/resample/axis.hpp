// The weights along one axis, as a block sees them: from a plan's table, or worked out for a box.
#pragma once

#include "kernel/ir/builder.hpp"

namespace pixmill::kernel {

// The taps of one destination sample.
struct AxisEntry {
    Value first;   // The source sample of the first.
    Value count;   // 0 if the block does not need the entry.
    Value extent;  // From the first tap's source sample to the last one that may be read.
    Values data;
};

// Source samples, both included.
struct Reach {
    Value first;
    Value last;
};

class BlockAxis {
public:
    virtual ~BlockAxis() = default;

    // `index` counts from the block's first.
    virtual AxisEntry entry(Value index) = 0;

    // Of `count` taps from `tap` on. Those past the entry's last are 0.
    // In the first pass `tap` is a multiple of `count`, and with Method::fixed each word holds two.
    virtual Values weights(const AxisEntry& entry, Value tap, int count) = 0;

    // Of all the block's entries.
    virtual Reach reach() = 0;

    int unrolled_taps = 0;   // A tap_class.
    int taps_per_round = 1;  // Of a loop over many.
    int pitch = 1;
    Value is_needed;  // A predicate: false if the block has no use for any entry.
};

}  // namespace pixmill::kernel
