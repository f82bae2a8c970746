// Measurements on frames of our own, for the background thread.
#pragma once

#include "engine/gpu.hpp"
#include "plan/plan.hpp"

namespace pixmill::stream {

// What the quickest bus would take for one frame.
double bus_floor_ms(const Plan& plan);

// The time to copy a frame's pageable ends, which any route through a GPU must do. Needs no driver.
double time_staging(const Plan& plan, Pinning pinning, int threads);

// Warms the GPU up and times a frame, copies included. Gives up with an infinite time if the process is ending.
double time_gpu(const Plan& plan, Pinning pinning, const Gpu& gpu, int device);

}  // namespace pixmill::stream
