#include "drivers/vulkan/command_buffer.hpp"

#include <array>
#include <limits>

namespace pixmill::vulkan {

CommandBuffer::CommandBuffer(const LogicalDevice& device) : device_(device) {
    const Calls& calls = device.calls;
    constexpr std::string_view kDoing = "making a command buffer";
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, device.queue_family};
    pool_ = make(device.handle, calls.create_command_pool, calls.destroy_command_pool, pool, kDoing);
    fence_ = make(device.handle, calls.create_fence, calls.destroy_fence,
                  typed<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO), kDoing);
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                          VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(calls.allocate_commands(device.handle, &one, &commands_), kDoing);
}

VkCommandBuffer CommandBuffer::begin() {
    wait();
    waits_ = signals_ = {};
    auto info = typed<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    check(device_.calls.begin_commands(commands_, &info), "recording commands");
    return commands_;
}

void CommandBuffer::barrier() const {
    constexpr VkPipelineStageFlags kAll = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    device_.calls.barrier(commands_, kAll, kAll | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0, nullptr);
}

void CommandBuffer::copy(const Buffer& from, const Buffer& to, size_t bytes, size_t from_offset,
                         size_t to_offset) const {
    const VkBufferCopy range{from_offset, to_offset, bytes};
    device_.calls.copy_buffer(commands_, from.handle(), to.handle(), 1, &range);
    barrier();
}

void CommandBuffer::wait_for(VkSemaphore semaphore, uint64_t value) {
    waits_.handles.push_back(semaphore);
    waits_.values.push_back(value);
}

void CommandBuffer::signal(VkSemaphore semaphore, uint64_t value) {
    signals_.handles.push_back(semaphore);
    signals_.values.push_back(value);
}

void CommandBuffer::submit() {
    check(device_.calls.end_commands(commands_), "recording commands");
    const auto waits = static_cast<uint32_t>(waits_.handles.size());
    const auto signals = static_cast<uint32_t>(signals_.handles.size());
    const std::vector<VkPipelineStageFlags> stages(waits, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               nullptr,
                                               waits,
                                               waits_.values.data(),
                                               signals,
                                               signals_.values.data()};
    const VkSubmitInfo work{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            waits + signals == 0 ? nullptr : &values,
                            waits,
                            waits_.handles.data(),
                            stages.data(),
                            1,
                            &commands_,
                            signals,
                            signals_.handles.data()};
    VkFence fence = fence_.get();
    submitted_ = false;
    check(device_.calls.reset_fences(device_.handle, 1, &fence), "submitting work");
    device_.submit(work, fence);
    submitted_ = true;
}

VkResult CommandBuffer::wait_ignoring_errors() const noexcept {
    VkFence fence = fence_.get();
    return submitted_ ? device_.calls.wait_for_fences(device_.handle, 1, &fence, VK_TRUE, UINT64_MAX) : VK_SUCCESS;
}

Timer::Timer(const LogicalDevice& device) : device_(device) {
    if (device.timestamp_bits == 0) return;
    auto info = typed<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
    info.queryType = VK_QUERY_TYPE_TIMESTAMP;
    info.queryCount = 2;
    timestamps_ =
        make(device.handle, device.calls.create_queries, device.calls.destroy_queries, info, "making a timer");
}

void Timer::start(const CommandBuffer& commands) const {
    if (!timestamps_) return;
    device_.calls.reset_queries(commands.handle(), timestamps_.get(), 0, 2);
    device_.calls.write_timestamp(commands.handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 0);
}

void Timer::stop(const CommandBuffer& commands) const {
    if (!timestamps_) return;
    device_.calls.write_timestamp(commands.handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
}

double Timer::milliseconds() const {
    if (!timestamps_) return std::numeric_limits<double>::quiet_NaN();
    std::array<uint64_t, 2> ticks{};
    check(device_.calls.query_results(device_.handle, timestamps_.get(), 0, 2, sizeof(ticks), ticks.data(),
                                      sizeof(ticks[0]), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading a timer");
    const uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - device_.timestamp_bits));
    return static_cast<double>(elapsed) * device_.properties.limits.timestampPeriod / 1e6;
}

}  // namespace pixmill::vulkan
