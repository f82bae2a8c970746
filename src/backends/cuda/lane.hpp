// Host frames through CUDA: copies to and from frames on the device, on three streams so that the slices overlap.
#pragma once

#include <memory>

#include "backends/cuda/launcher.hpp"
#include "backends/lane.hpp"

namespace pixmill::cuda {

// The plan and the launcher outlive the lane. The context need not.
std::unique_ptr<backends::Lane> make_lane(const Plan& plan, const Launcher& launcher, Context context,
                                          backends::Accesses accesses);

}  // namespace pixmill::cuda
