// The CUDA kernel that draws into a buffer shared with Vulkan.
#pragma once

#include "drivers/cuda/driver.hpp"
#include "fractal/fractal.hpp"
#include "vulkan/sharing.hpp"

namespace pixmill::view {

class CudaRoute {
public:
    // Throws, with the reason, where CUDA cannot draw for this device.
    explicit CudaRoute(const Gpu& gpu);

    // Submits `before`, enqueues the kernel behind it, and makes `after` wait for the kernel.
    const Buffer& draw(CommandBuffer& before, FractalSettings settings, CommandBuffer& after);

    // Waits for the latest picture, and returns its kernel's time.
    [[nodiscard]] double kernel_milliseconds() const;

private:
    const Gpu& gpu_;
    CudaSharing sharing_;
    cuda::ContextScope context_;
    std::unique_ptr<Buffer> pixels_;
    std::optional<SharedBuffer> shared_pixels_;
    Cleanup cleanup_;
    cuda::Function kernel_ = nullptr;
    cuda::Stream stream_ = nullptr;
    cuda::Event started_ = nullptr;
    cuda::Event ended_ = nullptr;
};

}  // namespace pixmill::view
