#include "vulkan/shader.hpp"

namespace pixmill::view {

Shader::Shader(const Gpu& gpu, std::span<const uint32_t> code, uint32_t buffers, uint32_t constant_bytes)
    : gpu_(gpu), owner_(gpu.device()), constant_bytes_(constant_bytes) {
    constexpr std::string_view kDoing = "preparing a shader";
    std::vector<VkDescriptorSetLayoutBinding> bindings(buffers);
    for (uint32_t index = 0; index < buffers; ++index) {
        bindings[index] = {index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    }
    const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = buffers,
                                                   .pBindings = bindings.data()};
    VkDescriptorSetLayout set =
        owner_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set_info, kDoing);

    const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffers};
    const VkDescriptorPoolCreateInfo pool{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &room};
    const VkDescriptorSetAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = owner_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, kDoing),
        .descriptorSetCount = 1,
        .pSetLayouts = &set};
    check(vkAllocateDescriptorSets(gpu.device(), &allocation, &bound_), kDoing);

    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, constant_bytes};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = 1,
                                            .pSetLayouts = &set,
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &constants};
    layout_ = owner_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, layout, kDoing);

    const VkShaderModuleCreateInfo module{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
    const VkComputePipelineCreateInfo pipeline{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = owner_.make(vkCreateShaderModule, vkDestroyShaderModule, module, kDoing),
                  .pName = "main"},
        .layout = layout_};
    check(vkCreateComputePipelines(gpu.device(), VK_NULL_HANDLE, 1, &pipeline, nullptr, &pipeline_), kDoing);
    owner_.on_exit([device = gpu.device(), made = pipeline_] { vkDestroyPipeline(device, made, nullptr); });
}

void Shader::run(const Batch& batch, std::initializer_list<const Buffer*> buffers, const void* constants, int width,
                 int height) const {
    uint32_t binding = 0;
    for (const Buffer* buffer : buffers) {
        const VkDescriptorBufferInfo whole{buffer->get(), 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = bound_,
                                         .dstBinding = binding++,
                                         .descriptorCount = 1,
                                         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         .pBufferInfo = &whole};
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    VkCommandBuffer commands = batch.commands();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &bound_, 0, nullptr);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, constant_bytes_, constants);
    vkCmdDispatch(commands, groups_for(width, kGroupWidth), groups_for(height, kGroupHeight), 1);
    batch.barrier();
}

}  // namespace pixmill::view
