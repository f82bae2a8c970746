// A Vulkan buffer with memory of its own, for shaders and copies.
#pragma once

#include <cstddef>
#include <span>

#include "drivers/vulkan/logical_device.hpp"

namespace pixmill::vulkan {

enum class Place {
    device,
    host,      // Mapped and coherent.
    exported,  // On the device, in a dedicated allocation that can be exported as a file descriptor.
};

class Buffer {
public:
    Buffer(const LogicalDevice& device, size_t size, Place place);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] VkDeviceMemory memory() const { return memory_.get(); }
    [[nodiscard]] VkDeviceSize memory_size() const { return memory_size_; }

    // For Place::host.
    [[nodiscard]] std::span<std::byte> bytes() const { return {mapped_, size_}; }

    // On a device with buffer addresses: the address as a frame holds it, aligned to 16 bytes or more.
    [[nodiscard]] std::byte* address() const { return address_; }

private:
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    size_t size_;
    VkDeviceSize memory_size_ = 0;
    std::byte* mapped_ = nullptr;
    std::byte* address_ = nullptr;
};

}  // namespace pixmill::vulkan
