// A resampling's first pass: from the source to a block's lines in shared memory.
#pragma once

#include "kernel/resample/reader.hpp"
#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {

// The source samples that a group's lines hold, in runs.
struct LineSpan {
    Value first_run;
    Value runs;      // 0 if there is nothing to do.
    Value last_run;  // That may be read. Any later one repeats it, for taps of no weight.
};

// What Method::fixed adds to each result of a plane's first pass, so that it is not negative.
uint32_t line_bias(const Resampling& resampling, const ResampledPlane& plane);

// `worker` numbers the block's threads.
void make_lines(Thread& thread, const BlockShape& shape, const PlaneGroup& group, const SourceBounds& bounds,
                BlockAxis& axis, const LineSpan& span, Value worker);

}  // namespace pixmill::kernel
