// The Vulkan side of pixmill/interop.h: exporting buffers to CUDA, and taking turns with it.
#pragma once

#include "pixmill/interop.hpp"
#include "vulkan/gpu.hpp"

namespace pixmill::view {

class CudaSharing {
public:
    // Throws, with the reason, unless CUDA drives the same device.
    explicit CudaSharing(const Gpu& gpu);

    [[nodiscard]] int cuda_device() const { return cuda_device_; }

    // The buffer is one of Place::exported.
    [[nodiscard]] SharedBuffer share(const Buffer& buffer) const;

    // A round is these three calls, in this order, and none of them makes the host wait.
    // The first ends a command buffer, which is then submitted; the last starts another.
    void release_to_cuda(CommandBuffer& commands, const Buffer& buffer);
    void run_on_cuda(CUstream_st* stream, const std::function<void()>& enqueue);
    void acquire_from_cuda(CommandBuffer& commands, const Buffer& buffer);

private:
    const Gpu& gpu_;
    int cuda_device_;
    Owned<VkSemaphore> timeline_;
    SharedSemaphore shared_timeline_;
    uint64_t value_ = 0;  // The last that either side signals.
};

}  // namespace pixmill::view
