#include "backends/vulkan/recorder.hpp"

#include "common/float_mode.hpp"
#include "common/text.hpp"
#include "kernel/passes/passes.hpp"

namespace pixmill::vulkan {
namespace {

// The plan's constants do not fit as well, so they are compiled in.
struct PushConstants {
    kernel::RowArguments rows;
    std::array<kernel::PushedBinding, 2 * kMaxPlanes> planes;
};
static_assert(sizeof(PushConstants) <= kernel::kMostPushedBytes);

kernel::PushedBinding pushed_binding(const PlaneView& view) {
    if (view.stride > INT32_MAX || view.stride < -INT32_MAX) {
        fail(Status::unsupported, "a stride of ", view.stride,
             " bytes is too long for Vulkan memory, where the limit is 2 GiB");
    }
    const uint64_t address = reinterpret_cast<uintptr_t>(view.data);
    return {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32), static_cast<int32_t>(view.stride)};
}

}  // namespace

Recorder::Recorder(const Plan& plan, const Calls& calls, VkDevice device, Abilities abilities)
    : plan_(plan),
      calls_(calls),
      device_(device),
      abilities_(std::move(abilities)),
      aligned_tile_(kernel::choose_tile(plan, true)) {
    if (!abilities_.lacks.empty())
        fail(Status::unavailable, "the Vulkan device lacks, or was made without, ", abilities_.lacks);
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, kernel::kMostPushedBytes};
    auto info = typed<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    info.pushConstantRangeCount = 1;
    info.pPushConstantRanges = &range;
    check(calls_.create_pipeline_layout(device_, &info, nullptr, &layout_), "making a pipeline layout");
}

Recorder::~Recorder() {
    for (const auto& made : pipelines_) {
        if (made) calls_.destroy_pipeline(device_, made->handle, nullptr);
    }
    calls_.destroy_pipeline_layout(device_, layout_, nullptr);
}

VkPipeline Recorder::compile(const kernel::Program& program) const {
    const std::vector<uint32_t> code = kernel::emit_spirv(
        kernel::inline_arguments(program.kernel(), sizeof(kernel::RowArguments), program.constants()),
        abilities_.floats);
    auto shader = typed<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    shader.codeSize = code.size() * sizeof(uint32_t);
    shader.pCode = code.data();
    auto info = typed<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    info.stage = typed<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.pName = "main";
    info.layout = layout_;
    check(calls_.create_shader(device_, &shader, nullptr, &info.stage.module), "loading a shader");
    VkPipeline handle = VK_NULL_HANDLE;
    const VkResult result = calls_.create_pipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &handle);
    calls_.destroy_shader(device_, info.stage.module, nullptr);
    check(result, "compiling a shader");
    return handle;
}

const Recorder::Pipeline& Recorder::pipeline(bool aligned) const {
    const int index = aligned ? 1 : 0;
    const std::lock_guard lock(mutexes_[index]);
    if (pipelines_[index]) return *pipelines_[index];
    const StandardFloatMode mode;
    kernel::Program program(plan_, kernel::choose_tile(plan_, aligned), false, abilities_.shared_bytes);
    VkPipeline handle = compile(program);
    return pipelines_[index].emplace(Pipeline{std::move(program), handle});
}

void Recorder::record(VkCommandBuffer commands, const Job& job) const {
    if (job.rows.first == job.rows.end) return;
    PushConstants constants{};
    auto* next = std::transform(job.source.begin(), job.source.begin() + kernel::source_planes(plan_),
                                constants.planes.data(), pushed_binding);
    std::transform(job.destination.begin(), job.destination.end(), next, pushed_binding);
    const Pipeline& chosen = pipeline(kernel::fits(aligned_tile_, job.source, job.destination));
    constants.rows = chosen.program.row_arguments(job.rows);
    const kernel::GridSize grid = chosen.program.grid(job.rows);
    calls_.bind_pipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, chosen.handle);
    calls_.push_constants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(constants), &constants);
    calls_.dispatch(commands, grid.x, grid.y, 1);
}

}  // namespace pixmill::vulkan
