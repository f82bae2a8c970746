// A compute shader with one thread per pixel, in groups of 16 by 8.
#pragma once

#include "drivers/vulkan/pipeline.hpp"
#include "vulkan/gpu.hpp"

namespace pixmill::view {

constexpr unsigned kGroupWidth = 16;
constexpr unsigned kGroupHeight = 8;

// The last group may reach past the edge, so every shader and kernel checks its position.
constexpr unsigned groups_for(int pixels, unsigned group) { return (pixels + group - 1) / group; }

class Shader {
public:
    Shader(const Gpu& gpu, std::span<const uint32_t> code, uint32_t buffers, uint32_t constant_bytes);

    // At most once in a command buffer, and not while an earlier run is pending. Ends with a barrier.
    void run(const CommandBuffer& commands, std::initializer_list<const Buffer*> buffers, const void* constants,
             int width, int height) const;

private:
    const Gpu& gpu_;
    Owned<VkDescriptorSetLayout> set_layout_;
    vulkan::Pipeline pipeline_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace pixmill::view
