// A Vulkan buffer with memory of its own, for shaders and copies.
#pragma once

#include <memory>
#include <span>

#include "vulkan/gpu.hpp"

namespace pixmill::view {

enum class Place {
    device,
    host,      // Mapped.
    exported,  // On the device, and ready to be shared with CUDA.
};

class Buffer {
public:
    Buffer(const Gpu& gpu, size_t size, Place place);

    [[nodiscard]] VkBuffer get() const { return buffer_; }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] VkDeviceMemory memory() const { return memory_; }
    [[nodiscard]] VkDeviceSize memory_size() const { return memory_size_; }

    // For Place::host.
    [[nodiscard]] std::span<std::byte> bytes() const { return {static_cast<std::byte*>(mapped_), size_}; }

private:
    Owner owner_;
    size_t size_;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
    VkDeviceSize memory_size_ = 0;
    void* mapped_ = nullptr;
};

// Replaces a buffer that is missing or too small. No pending work may be using it.
Buffer& reserve(std::unique_ptr<Buffer>& buffer, const Gpu& gpu, size_t size, Place place);

}  // namespace pixmill::view
