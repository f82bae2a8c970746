// Auto's measurements on frames of its own, for the background thread.
#pragma once

#include "transfer/executor.hpp"

namespace pixmill::engine {

// What the quickest bus would take for one frame.
double bus_floor_ms(const Plan& plan);

// The time to copy a frame's staged ends, which any route through a GPU must do. Needs no driver.
double time_staging(const Plan& plan, backends::Accesses accesses, int threads);

// Starts the GPU, makes its lanes, and times a frame, copies included. Throws Status::device if its bytes differ from
// the CPU's. Gives up with an infinite time if the process is exiting.
double time_gpu(const Plan& plan, backends::Accesses accesses, const transfer::Executor& gpu,
                const transfer::Executor& cpu, int device);

}  // namespace pixmill::engine
