#include "vulkan/buffer.hpp"

#include <stdexcept>

namespace pixmill::view {
namespace {

uint32_t memory_type(const Gpu& gpu, uint32_t allowed, Place place) {
    constexpr VkMemoryPropertyFlags kMapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    // The host reads its buffers too, which is very slow where they are not cached.
    const auto choices = place == Place::host ? std::array{kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kMapped}
                                              : std::array{kLocal, VkMemoryPropertyFlags{}};
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu.physical(), &memory);
    for (const VkMemoryPropertyFlags wanted : choices) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
        }
    }
    throw std::runtime_error(gpu.name() + " has no memory that suits a buffer");
}

}  // namespace

Buffer::Buffer(const Gpu& gpu, size_t size, Place place) : owner_(gpu.device()), size_(size) {
    if (size > gpu.limits().maxStorageBufferRange) {
        throw std::runtime_error("the picture takes " + std::to_string(size) + " bytes, but a buffer on " + gpu.name() +
                                 " ends at " + std::to_string(gpu.limits().maxStorageBufferRange));
    }
    const bool exported = place == Place::exported;
    const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = exported ? &external : nullptr,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    buffer_ = owner_.make(vkCreateBuffer, vkDestroyBuffer, info, "making a buffer");

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device(), buffer_, &needs);
    memory_size_ = needs.size;
    const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                  .buffer = buffer_};
    const VkExportMemoryAllocateInfo exporting{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                               .pNext = &dedicated,
                                               .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          .pNext = exported ? &exporting : nullptr,
                                          .allocationSize = needs.size,
                                          .memoryTypeIndex = memory_type(gpu, needs.memoryTypeBits, place)};
    memory_ = owner_.make(vkAllocateMemory, vkFreeMemory, allocation, "allocating a buffer");
    check(vkBindBufferMemory(gpu.device(), buffer_, memory_, 0), "binding a buffer");
    if (place == Place::host) check(vkMapMemory(gpu.device(), memory_, 0, size, 0, &mapped_), "mapping a buffer");
}

Buffer& reserve(std::unique_ptr<Buffer>& buffer, const Gpu& gpu, size_t size, Place place) {
    if (!buffer || buffer->size() < size) buffer = std::make_unique<Buffer>(gpu, size, place);
    return *buffer;
}

}  // namespace pixmill::view
