// Buffers and command buffers on a device of pixmill's own.
#pragma once

#include <cstddef>
#include <memory>

#include "drivers/vulkan/own_device.hpp"

namespace pixmill::vulkan {

// Vulkan's handles are pointers wherever pointers have 64 bits, and only there can a frame hold a device address.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

class Buffer {
public:
    // Memory on the host is mapped and coherent.
    Buffer(const OwnDevice& device, size_t bytes, bool on_host);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] std::byte* mapped() const { return mapped_; }

    // As a frame holds it; aligned to 16 bytes or more.
    [[nodiscard]] std::byte* address() const { return address_; }

private:
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    std::byte* mapped_ = nullptr;
    std::byte* address_ = nullptr;
};

// One command buffer, for one thread at a time.
class Commands {
public:
    explicit Commands(OwnDevice& device);

    VkCommandBuffer begin();

    // Orders all that was recorded before all that follows, the host's reads included.
    void barrier();

    void submit();
    void wait();

    // Waits, and ignores a failure: for cleaning up after another.
    VkResult settle() noexcept;

private:
    OwnDevice& device_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace pixmill::vulkan
