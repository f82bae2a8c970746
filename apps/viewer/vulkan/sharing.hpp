// The Vulkan side of pixmill/interop.h: exporting buffers to CUDA, and taking turns with it.
#pragma once

#include "pixmill/interop.hpp"
#include "vulkan/batch.hpp"

namespace pixmill::view {

class CudaSharing {
public:
    // Throws, with the reason, unless CUDA drives the same device.
    explicit CudaSharing(const Gpu& gpu);

    [[nodiscard]] int cuda_device() const { return cuda_device_; }

    // The buffer is one of Place::exported.
    [[nodiscard]] SharedBuffer share(const Buffer& buffer) const;

    // A round is these three calls, in this order, and none of them makes the host wait.
    // `lend` ends a batch, which is then submitted; `take_back` starts another.
    void lend(Batch& batch, const Buffer& buffer);
    void borrow(CUstream_st* stream, const std::function<void()>& enqueue);
    void take_back(Batch& batch, const Buffer& buffer);

private:
    const Gpu& gpu_;
    int cuda_device_;
    Owner owner_;
    VkSemaphore timeline_;
    SharedSemaphore shared_timeline_;
    uint64_t turn_ = 0;
};

}  // namespace pixmill::view
