#include "vulkan/sharing.hpp"

#include <unistd.h>

namespace pixmill::view {
namespace {

int matching_cuda_device(const Gpu& gpu) {
    const int device = cuda_device_by_uuid(gpu.uuid());
    if (!gpu.exports()) throw std::runtime_error(gpu.name() + " cannot export memory and semaphores");
    return device;
}

// Importing leaves the descriptor ours, so it is closed here.
template <class Shared, class Info, class... Arguments>
Shared export_to_cuda(const Gpu& gpu, int cuda_device, const char* call, const Info& info, Arguments... arguments) {
    const auto get =
        reinterpret_cast<VkResult (*)(VkDevice, const Info*, int*)>(vkGetDeviceProcAddr(gpu.device(), call));
    int fd = -1;
    check(get(gpu.device(), &info, &fd), "exporting to CUDA");
    Owner closer;
    closer.on_exit([fd] { close(fd); });
    return Shared({.fd = fd, .device = cuda_device}, arguments...);
}

VkSemaphore make_timeline(Owner& owner) {
    const VkExportSemaphoreCreateInfo exporting{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                .handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .pNext = &exporting,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    return owner.make(vkCreateSemaphore, vkDestroySemaphore, info, "making a timeline semaphore");
}

void change_owner(const Batch& batch, const Buffer& buffer, uint32_t from, uint32_t to) {
    const VkBufferMemoryBarrier transfer{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                         .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                         .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                         .srcQueueFamilyIndex = from,
                                         .dstQueueFamilyIndex = to,
                                         .buffer = buffer.get(),
                                         .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(batch.commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 1, &transfer, 0, nullptr);
}

}  // namespace

CudaSharing::CudaSharing(const Gpu& gpu)
    : gpu_(gpu),
      cuda_device_(matching_cuda_device(gpu)),
      owner_(gpu.device()),
      timeline_(make_timeline(owner_)),
      shared_timeline_(export_to_cuda<SharedSemaphore>(
          gpu, cuda_device_, "vkGetSemaphoreFdKHR",
          VkSemaphoreGetFdInfoKHR{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                  .semaphore = timeline_,
                                  .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT})) {}

SharedBuffer CudaSharing::share(const Buffer& buffer) const {
    const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                    .memory = buffer.memory(),
                                    .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const Allocation allocation{.bytes = static_cast<int64_t>(buffer.memory_size()),
                                .buffer_bytes = static_cast<int64_t>(buffer.size()),
                                .dedicated = true};
    return export_to_cuda<SharedBuffer>(gpu_, cuda_device_, "vkGetMemoryFdKHR", info, allocation);
}

void CudaSharing::lend(Batch& batch, const Buffer& buffer) {
    change_owner(batch, buffer, gpu_.family(), VK_QUEUE_FAMILY_EXTERNAL);
    batch.signal(timeline_, ++turn_);
}

void CudaSharing::borrow(CUstream_st* stream, const std::function<void()>& enqueue) {
    shared_timeline_.wait(turn_, stream);
    enqueue();
    shared_timeline_.signal(++turn_, stream);
}

void CudaSharing::take_back(Batch& batch, const Buffer& buffer) {
    batch.wait_for(timeline_, turn_);
    change_owner(batch, buffer, VK_QUEUE_FAMILY_EXTERNAL, gpu_.family());
}

}  // namespace pixmill::view
