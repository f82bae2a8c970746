// The machine's Vulkan devices. This header needs no Vulkan header.
#pragma once

#include <span>

#include "common/device.hpp"

namespace pixmill::vulkan {

// Those that can run pixmill's kernels, GPUs before software drivers. Throws Status::unavailable with the reason if
// there is none. The list is never freed.
std::span<const Device> devices();

inline bool is_software(int index) { return devices()[index].emulated; }

}  // namespace pixmill::vulkan
