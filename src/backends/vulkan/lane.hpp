// Host frames through Vulkan: the kernel reads and writes the staging frames directly, across the bus.
#pragma once

#include <memory>

#include "backends/lane.hpp"
#include "backends/vulkan/recorder.hpp"
#include "drivers/vulkan/own_device.hpp"

namespace pixmill::vulkan {

// The plan and the recorder outlive the lane.
std::unique_ptr<backends::Lane> make_lane(const Plan& plan, OwnDevice& device, const Recorder& recorder);

}  // namespace pixmill::vulkan
