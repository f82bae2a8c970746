// One frame's worth of work, as the API hands it to a back end.
#pragma once

#include "frame/view.hpp"

namespace pixmill {

struct Job {
    FrameView source;  // Empty in a fill, whose source_memory is the destination's.
    FrameView destination;
    Memory source_memory = Memory::host;
    Memory destination_memory = Memory::host;
    RowRange rows;
};

}  // namespace pixmill
