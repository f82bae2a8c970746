#pragma once

#include <memory>

#include "bench/rig.hpp"

namespace pixmill::bench {

// Frames in a Vulkan device's memory, timed by timestamps, with a barrier after each step as a stream has.
std::unique_ptr<Rig> make_vulkan_rig(int device);

}  // namespace pixmill::bench
