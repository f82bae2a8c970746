// A Vulkan device with one compute queue.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "drivers/vulkan/abilities.hpp"

namespace pixmill::vulkan {

// Vulkan's handles are pointers wherever pointers have 64 bits, and only there can a frame hold a device address.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle, class Info>
using Create = VkResult(VKAPI_PTR*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*);

// Makes an object with one of the vkCreate calls. The device outlives it.
template <class Handle, class Info, class Destroy>
Owned<Handle> make(VkDevice device, Create<Handle, Info> create, Destroy destroy, const Info& info,
                   std::string_view doing) {
    Handle made = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &made), doing);
    return {made, [device, destroy](Handle handle) { destroy(device, handle, nullptr); }};
}

struct DeviceRequest {
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    uint32_t queue_family = 0;
    Features features{};
    bool timeline_semaphores = false;
    std::vector<const char*> extensions{};
};

class LogicalDevice {
public:
    // The calls, and their instance, outlive the device.
    LogicalDevice(const Calls& instance_calls, DeviceRequest request);
    ~LogicalDevice() { calls.destroy_device(handle, nullptr); }
    LogicalDevice(const LogicalDevice&) = delete;
    LogicalDevice& operator=(const LogicalDevice&) = delete;

    [[nodiscard]] std::string name() const { return properties.deviceName; }

    // Safe from many threads at once.
    void submit(const VkSubmitInfo& work, VkFence fence) const;

    const Calls& calls;
    VkPhysicalDevice physical;
    uint32_t queue_family;
    Features features;
    VkPhysicalDeviceProperties properties{};
    uint32_t timestamp_bits;  // 0 if the queue has no clock.
    VkDeviceCreateInfo create_info{};
    VkDevice handle = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;

private:
    // What create_info points to.
    std::vector<const char*> extensions_;
    VkPhysicalDeviceFeatures core_{};
    VkPhysicalDeviceVulkan12Features features12_{};
    VkDeviceQueueCreateInfo queue_info_{};
    float priority_ = 1;

    mutable std::mutex queue_mutex_;
};

}  // namespace pixmill::vulkan
