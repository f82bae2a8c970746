// A command buffer that is recorded, submitted and recorded again.
#pragma once

#include "vulkan/buffer.hpp"

namespace pixmill::view {

class Batch {
public:
    explicit Batch(const Gpu& gpu);
    ~Batch();

    // Waits for the previous submission first.
    void begin();
    [[nodiscard]] VkCommandBuffer commands() const { return commands_; }

    // Orders all that is recorded before it ahead of all that follows, the host's reads included.
    void barrier() const;
    void copy(const Buffer& from, const Buffer& to, size_t bytes, size_t from_offset = 0, size_t to_offset = 0) const;

    // For the next submission. A binary semaphore ignores the value.
    void wait_for(VkSemaphore semaphore, uint64_t value = 0);
    void signal(VkSemaphore semaphore, uint64_t value = 0);

    void submit();
    void finish();

private:
    struct Semaphores {
        std::vector<VkSemaphore> handles;
        std::vector<uint64_t> values;
    };

    const Gpu& gpu_;
    Owner owner_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkFence done_ = VK_NULL_HANDLE;
    bool pending_ = false;
    Semaphores waits_;
    Semaphores signals_;
};

// Times a stretch of the queue's work by the GPU's own clock. The two ends may be in different batches.
class Stopwatch {
public:
    explicit Stopwatch(const Gpu& gpu);

    void start(const Batch& batch) const;
    void stop(const Batch& batch) const;

    // Once both batches have finished. NaN if the queue has no clock.
    [[nodiscard]] double milliseconds() const;

private:
    const Gpu& gpu_;
    Owner owner_;
    VkQueryPool stamps_ = VK_NULL_HANDLE;
};

}  // namespace pixmill::view
