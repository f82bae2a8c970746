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
    const auto get = reinterpret_cast<VkResult (*)(VkDevice, const Info*, int*)>(vkGetDeviceProcAddr(gpu.handle, call));
    int fd = -1;
    check(get(gpu.handle, &info, &fd), "exporting to CUDA");
    Cleanup closer;
    closer.on_exit([fd] { close(fd); });
    return Shared({.fd = fd, .device = cuda_device}, arguments...);
}

Owned<VkSemaphore> make_timeline(const Gpu& gpu) {
    const VkExportSemaphoreCreateInfo exporting{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                .handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .pNext = &exporting,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    return vulkan::make(gpu.handle, vkCreateSemaphore, vkDestroySemaphore, info, "making a timeline semaphore");
}

void change_owner(const CommandBuffer& commands, const Buffer& buffer, uint32_t from, uint32_t to) {
    const VkBufferMemoryBarrier transfer{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                         .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                         .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                         .srcQueueFamilyIndex = from,
                                         .dstQueueFamilyIndex = to,
                                         .buffer = buffer.handle(),
                                         .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 1, &transfer, 0, nullptr);
}

}  // namespace

CudaSharing::CudaSharing(const Gpu& gpu)
    : gpu_(gpu),
      cuda_device_(matching_cuda_device(gpu)),
      timeline_(make_timeline(gpu)),
      shared_timeline_(export_to_cuda<SharedSemaphore>(
          gpu, cuda_device_, "vkGetSemaphoreFdKHR",
          VkSemaphoreGetFdInfoKHR{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                  .semaphore = timeline_.get(),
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

void CudaSharing::release_to_cuda(CommandBuffer& commands, const Buffer& buffer) {
    change_owner(commands, buffer, gpu_.queue_family, VK_QUEUE_FAMILY_EXTERNAL);
    commands.signal(timeline_.get(), ++value_);
}

void CudaSharing::run_on_cuda(CUstream_st* stream, const std::function<void()>& enqueue) {
    shared_timeline_.wait(value_, stream);
    enqueue();
    shared_timeline_.signal(++value_, stream);
}

void CudaSharing::acquire_from_cuda(CommandBuffer& commands, const Buffer& buffer) {
    commands.wait_for(timeline_.get(), value_);
    change_owner(commands, buffer, VK_QUEUE_FAMILY_EXTERNAL, gpu_.queue_family);
}

}  // namespace pixmill::view
