// A window's images, for one size of the window.
#pragma once

#include "display/scene.hpp"
#include "vulkan/gpu.hpp"

namespace pixmill::view {

class Swapchain {
public:
    // The surface may dictate another size.
    Swapchain(const Gpu& gpu, Size wanted);
    ~Swapchain() { gpu_.wait_until_idle(); }

    // Zero for a minimised window, which cannot be shown.
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] bool blue_first() const { return blue_first_; }

    // Ends the command buffer with a copy of the pixels to the window, submits it and waits for it.
    // False if the window has changed, and needs a new swapchain.
    bool show(CommandBuffer& commands, const Buffer& pixels);

private:
    const Gpu& gpu_;
    Size size_;
    bool blue_first_ = false;
    Owned<VkSwapchainKHR> swapchain_;
    std::vector<VkImage> images_;
    Owned<VkSemaphore> acquired_;
    std::vector<Owned<VkSemaphore>>
        drawn_;  // Per image, since only acquiring it again shows that its semaphore is free.
};

}  // namespace pixmill::view
