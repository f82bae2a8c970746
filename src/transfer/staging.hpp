// Feeds a job's slices to a lane, while threads copy its pageable ends to and from the staging frames.
#pragma once

#include "backends/backend.hpp"
#include "transfer/slices.hpp"

namespace pixmill::transfer {

// Waits for the job, or throws its first failure. Either way the GPU is then done with both frames.
void run_through_lane(const Plan& plan, const backends::LaneJob& work, const Slices& slices, backends::Lane& lane,
                      int threads, backends::Progress* progress);

}  // namespace pixmill::transfer
