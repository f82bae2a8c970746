// Starting Vulkan, and asking about its physical devices.
#pragma once

#include <vector>

#include "drivers/vulkan/loader.hpp"

namespace pixmill::vulkan {

// For Vulkan 1.2, with portability drivers included. Throws Status::unavailable if there is no driver.
VkInstance make_instance(PFN_vkGetInstanceProcAddr loader, std::vector<const char*> extensions = {});

std::vector<VkPhysicalDevice> physical_devices(const Calls& calls);

bool has_extension(const Calls& calls, VkPhysicalDevice physical, std::string_view name);

// The indices of the queue families that can compute. A device that only encodes video has none.
std::vector<uint32_t> compute_families(const Calls& calls, VkPhysicalDevice physical);

struct DeviceKind {
    int rank;  // 0 is the most powerful.
    std::string_view name;
};

DeviceKind kind_of(const VkPhysicalDeviceProperties& device);

}  // namespace pixmill::vulkan
