// Reads, converts and writes at the same time, through a few frames of memory.
#pragma once

#include <functional>

#include "clips/sink.hpp"
#include "clips/source.hpp"

namespace pixmill::apps {

// Seconds spent in each stage. Reading and writing include waiting for the program at the other end.
struct StageTimes {
    int64_t frames = 0;
    double read = 0;
    double convert = 0;
    double write = 0;
    double whole = 0;
};

struct Pipeline {
    Source& source;
    Sink& sink;
    std::function<void(const std::byte* input, std::byte* output, size_t picture)> convert;
    std::function<void(int64_t frames)> on_written;
    int64_t most_frames = 0;
    std::optional<int> pinned_for;  // As in FrameBuffer.
    size_t pictures = 1;            // That are written for each frame that is read.
};

// Finishes the sink. If reading or converting fails, the frames before the failure are written and kept. Those of a
// live source are also kept if writing fails or the user interrupts.
StageTimes run(const Pipeline& pipeline);

}  // namespace pixmill::apps
