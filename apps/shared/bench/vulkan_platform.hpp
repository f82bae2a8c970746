#pragma once

#include <memory>

#include "bench/platform.hpp"

namespace pixmill::bench {

// Frames in a Vulkan device's memory, timed by timestamps, with a barrier after each step as a stream has.
std::unique_ptr<Platform> make_vulkan_platform(int device);

}  // namespace pixmill::bench
