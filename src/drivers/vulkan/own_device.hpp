// A Vulkan device of pixmill's own, for host frames. The benchmark and the tests use it too, in the role of a caller's.
#pragma once

#include <mutex>

#include "drivers/vulkan/abilities.hpp"

namespace pixmill::vulkan {

class OwnDevice {
public:
    // An index into devices(). A device is made on first use and never destroyed.
    static OwnDevice& at(int index);
    static bool is_made(int index);

    // Whether a parent process had begun to start Vulkan. `at` and devices() then throw.
    static bool is_inherited();

    OwnDevice(const OwnDevice&) = delete;
    OwnDevice& operator=(const OwnDevice&) = delete;
    ~OwnDevice() = default;

    void submit(VkCommandBuffer commands, VkFence fence);

    const Calls& calls;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkDevice handle = VK_NULL_HANDLE;
    uint32_t queue_family = 0;
    Abilities abilities;
    VkDeviceCreateInfo create_info{};

private:
    explicit OwnDevice(int index);

    VkPhysicalDeviceFeatures core_{};
    VkPhysicalDeviceVulkan12Features features12_{};
    VkDeviceQueueCreateInfo queue_info_{};
    float priority_ = 1;
    std::mutex queue_mutex_;
    VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace pixmill::vulkan
