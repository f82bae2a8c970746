// Recording, submitting and timing work on a device's queue.
#pragma once

#include "drivers/vulkan/buffer.hpp"

namespace pixmill::vulkan {

// A command buffer that is recorded, submitted and recorded again, by one thread at a time.
class CommandBuffer {
public:
    explicit CommandBuffer(const LogicalDevice& device);
    ~CommandBuffer() { wait_ignoring_errors(); }
    CommandBuffer(const CommandBuffer&) = delete;
    CommandBuffer& operator=(const CommandBuffer&) = delete;

    // Waits for the previous submission first.
    VkCommandBuffer begin();
    [[nodiscard]] VkCommandBuffer handle() const { return commands_; }

    // Orders all that was recorded before all that follows, the host's reads included.
    void barrier() const;

    // Ends with a barrier.
    void copy(const Buffer& from, const Buffer& to, size_t bytes, size_t from_offset = 0, size_t to_offset = 0) const;

    // For the next submission, on a device with timeline semaphores. A binary semaphore ignores the value.
    void wait_for(VkSemaphore semaphore, uint64_t value = 0);
    void signal(VkSemaphore semaphore, uint64_t value = 0);

    void submit();
    void wait() const { check(wait_ignoring_errors(), "waiting for work"); }
    VkResult wait_ignoring_errors() const noexcept;  // NOLINT(modernize-use-nodiscard)

private:
    struct Semaphores {
        std::vector<VkSemaphore> handles;
        std::vector<uint64_t> values;
    };

    const LogicalDevice& device_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    bool submitted_ = false;  // Whether the fence is, or will be, signalled.
    Semaphores waits_;
    Semaphores signals_;
};

// Times a stretch of the queue's work by the GPU's own clock. The two ends may be in different command buffers.
class Timer {
public:
    explicit Timer(const LogicalDevice& device);

    void start(const CommandBuffer& commands) const;
    void stop(const CommandBuffer& commands) const;

    // Once both ends have been submitted. NaN if the queue has no clock.
    [[nodiscard]] double milliseconds() const;

private:
    const LogicalDevice& device_;
    Owned<VkQueryPool> timestamps_;
};

}  // namespace pixmill::vulkan
