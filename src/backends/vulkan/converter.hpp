// The Vulkan back end for host frames. This header needs no Vulkan header.
#pragma once

#include <memory>

#include "engine/gpu.hpp"
#include "plan/plan.hpp"

namespace pixmill::vulkan {

// The plan outlives the converter. Does not start the driver.
std::shared_ptr<const stream::Gpu> make_converter(const Plan& plan, int threads);

}  // namespace pixmill::vulkan
