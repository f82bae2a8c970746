// One job's way through a GPU, where either end is in host memory.
#pragma once

#include "backends/cuda/lanes.hpp"
#include "backends/cuda/launcher.hpp"
#include "engine/gpu.hpp"

namespace pixmill::cuda {

struct Trip {
    const Plan& plan;
    const Launcher& launcher;
    Context context;  // Current on the calling thread.
    Lane& lane;
    Needs needs;
    bool crowded;  // Other jobs are in flight in this context.
    int threads;   // That may stage pageable memory.
};

// Waits for the job. After a failure too, the GPU is done with both frames.
void run_trip(const Trip& trip, const Job& job, const stream::Call& call);

}  // namespace pixmill::cuda
