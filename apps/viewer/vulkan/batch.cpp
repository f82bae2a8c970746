#include "vulkan/batch.hpp"

#include <limits>

namespace pixmill::view {

Batch::Batch(const Gpu& gpu) : gpu_(gpu), owner_(gpu.device()) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = gpu.family()};
    const VkCommandBufferAllocateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = owner_.make(vkCreateCommandPool, vkDestroyCommandPool, pool, "making a command pool"),
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(gpu.device(), &buffer, &commands_), "making a command buffer");
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    done_ = owner_.make(vkCreateFence, vkDestroyFence, fence, "making a fence");
}

Batch::~Batch() {
    if (pending_) vkWaitForFences(gpu_.device(), 1, &done_, VK_TRUE, UINT64_MAX);
}

void Batch::begin() {
    finish();
    waits_ = signals_ = {};
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands_, &info), "recording commands");
}

void Batch::barrier() const {
    const VkMemoryBarrier all{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                         nullptr);
}

void Batch::copy(const Buffer& from, const Buffer& to, size_t bytes, size_t from_offset, size_t to_offset) const {
    const VkBufferCopy range{from_offset, to_offset, bytes};
    vkCmdCopyBuffer(commands_, from.get(), to.get(), 1, &range);
    barrier();
}

void Batch::wait_for(VkSemaphore semaphore, uint64_t value) {
    waits_.handles.push_back(semaphore);
    waits_.values.push_back(value);
}

void Batch::signal(VkSemaphore semaphore, uint64_t value) {
    signals_.handles.push_back(semaphore);
    signals_.values.push_back(value);
}

void Batch::submit() {
    check(vkEndCommandBuffer(commands_), "recording commands");
    const auto waits = static_cast<uint32_t>(waits_.handles.size());
    const auto signals = static_cast<uint32_t>(signals_.handles.size());
    const std::vector<VkPipelineStageFlags> stages(waits, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .waitSemaphoreValueCount = waits,
                                               .pWaitSemaphoreValues = waits_.values.data(),
                                               .signalSemaphoreValueCount = signals,
                                               .pSignalSemaphoreValues = signals_.values.data()};
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = &values,
                            .waitSemaphoreCount = waits,
                            .pWaitSemaphores = waits_.handles.data(),
                            .pWaitDstStageMask = stages.data(),
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_,
                            .signalSemaphoreCount = signals,
                            .pSignalSemaphores = signals_.handles.data()};
    check(vkQueueSubmit(gpu_.queue(), 1, &info, done_), "submitting commands");
    pending_ = true;
}

void Batch::finish() {
    if (!pending_) return;
    pending_ = false;
    check(vkWaitForFences(gpu_.device(), 1, &done_, VK_TRUE, UINT64_MAX), "waiting for the GPU");
    check(vkResetFences(gpu_.device(), 1, &done_), "waiting for the GPU");
}

Stopwatch::Stopwatch(const Gpu& gpu) : gpu_(gpu), owner_(gpu.device()) {
    if (gpu.timestamp_bits() == 0) return;
    const VkQueryPoolCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    stamps_ = owner_.make(vkCreateQueryPool, vkDestroyQueryPool, info, "making a clock");
}

void Stopwatch::start(const Batch& batch) const {
    if (stamps_ == VK_NULL_HANDLE) return;
    vkCmdResetQueryPool(batch.commands(), stamps_, 0, 2);
    vkCmdWriteTimestamp(batch.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps_, 0);
}

void Stopwatch::stop(const Batch& batch) const {
    if (stamps_ == VK_NULL_HANDLE) return;
    vkCmdWriteTimestamp(batch.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps_, 1);
}

double Stopwatch::milliseconds() const {
    if (stamps_ == VK_NULL_HANDLE) return std::numeric_limits<double>::quiet_NaN();
    std::array<uint64_t, 2> ticks{};
    check(vkGetQueryPoolResults(gpu_.device(), stamps_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading the clock");
    const uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - gpu_.timestamp_bits()));
    return static_cast<double>(elapsed) * gpu_.limits().timestampPeriod / 1e6;
}

}  // namespace pixmill::view
