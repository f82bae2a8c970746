// The machine's CUDA devices.
#pragma once

#include <span>

#include "common/device.hpp"

namespace pixmill::cuda {

// Starts the driver. Throws Status::unavailable with the reason if there is no device. The list is never freed.
std::span<const Device> devices();

// Of a CUdevice, as 10 * major + minor.
int compute_capability(int device);

}  // namespace pixmill::cuda
