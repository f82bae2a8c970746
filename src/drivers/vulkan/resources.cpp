#include "drivers/vulkan/resources.hpp"

#include "common/text.hpp"

namespace pixmill::vulkan {
namespace {

template <class Handle, class Info>
using Create = VkResult(VKAPI_PTR*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*);

template <class Handle, class Info, class Destroy>
Owned<Handle> make(const OwnDevice& device, Create<Handle, Info> create, Destroy destroy, const Info& info,
                   std::string_view doing) {
    Handle made = VK_NULL_HANDLE;
    check(create(device.handle, &info, nullptr, &made), doing);
    return {made, [owner = device.handle, destroy](Handle handle) { destroy(owner, handle, nullptr); }};
}

uint32_t memory_type(const OwnDevice& device, uint32_t allowed, bool on_host) {
    constexpr VkMemoryPropertyFlags kMapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    // Reading memory that the host does not cache is many times slower.
    const VkMemoryPropertyFlags best = on_host ? kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                               : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    VkPhysicalDeviceMemoryProperties memory{};
    device.calls.memory_properties(device.physical, &memory);
    for (const VkMemoryPropertyFlags wanted : {best, on_host ? kMapped : 0}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((allowed >> type & 1U) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
        }
    }
    fail(Status::device, "the Vulkan device has no memory for a buffer that the host can reach");
}

}  // namespace

Buffer::Buffer(const OwnDevice& device, size_t bytes, bool on_host) {
    const Calls& calls = device.calls;
    const std::string doing = concat("allocating ", bytes, " bytes");
    auto info = typed<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = bytes;
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    buffer_ = make(device, calls.create_buffer, calls.destroy_buffer, info, doing);

    VkMemoryRequirements needs{};
    calls.buffer_requirements(device.handle, handle(), &needs);
    const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                          VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                          memory_type(device, needs.memoryTypeBits, on_host)};
    memory_ = make(device, calls.allocate_memory, calls.free_memory, allocation, doing);
    check(calls.bind_buffer(device.handle, handle(), memory_.get(), 0), doing);

    void* mapping = nullptr;
    if (on_host) check(calls.map_memory(device.handle, memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapping), doing);
    mapped_ = static_cast<std::byte*>(mapping);
    const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, handle()};
    address_ =
        reinterpret_cast<std::byte*>(calls.buffer_address(device.handle, &query));  // NOLINT(performance-no-int-to-ptr)
}

Commands::Commands(OwnDevice& device) : device_(device) {
    const Calls& calls = device.calls;
    constexpr std::string_view kDoing = "making a command buffer";
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, device.queue_family};
    pool_ = make(device, calls.create_command_pool, calls.destroy_command_pool, pool, kDoing);
    fence_ = make(device, calls.create_fence, calls.destroy_fence,
                  typed<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO), kDoing);
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                          VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(calls.allocate_commands(device.handle, &one, &commands_), kDoing);
}

VkCommandBuffer Commands::begin() {
    auto info = typed<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    check(device_.calls.begin_commands(commands_, &info), "recording commands");
    return commands_;
}

void Commands::barrier() {
    constexpr VkPipelineStageFlags kWork = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    device_.calls.barrier(commands_, kWork, kWork | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0, nullptr);
}

void Commands::submit() {
    VkFence fence = fence_.get();
    check(device_.calls.end_commands(commands_), "recording commands");
    check(device_.calls.reset_fences(device_.handle, 1, &fence), "submitting work");
    device_.submit(commands_, fence);
}

void Commands::wait() { check(settle(), "waiting for work"); }

VkResult Commands::settle() noexcept {
    VkFence fence = fence_.get();
    return device_.calls.wait_for_fences(device_.handle, 1, &fence, VK_TRUE, UINT64_MAX);
}

}  // namespace pixmill::vulkan
