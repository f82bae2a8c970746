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

// A shader serves one size, so a tile wider than the frame would only take longer to compile.
kernel::Tile choose_tile(const Plan& plan, bool aligned) {
    return kernel::choose_tile(plan, aligned, plan.destination.width);
}

}  // namespace

Recorder::Recorder(const Plan& plan, const Calls& calls, VkDevice device, Abilities abilities)
    : plan_(plan),
      calls_(calls),
      device_(device),
      abilities_(std::move(abilities)),
      aligned_tile_(choose_tile(plan, true)) {
    if (!abilities_.lacks.empty())
        fail(Status::unavailable, "the Vulkan device lacks, or was made without, ", abilities_.lacks);
}

const Recorder::Variant& Recorder::variant(bool aligned) const {
    const int index = aligned ? 1 : 0;
    const std::lock_guard lock(mutexes_[index]);
    if (variants_[index]) return *variants_[index];
    const StandardFloatMode mode;
    kernel::Program program(plan_, choose_tile(plan_, aligned), false, abilities_.shared_bytes);
    const kernel::Kernel inlined =
        kernel::inline_arguments(program.kernel(), sizeof(kernel::RowArguments), program.constants());
    Pipeline pipeline(calls_, device_, kernel::emit_spirv(inlined, abilities_.floats), sizeof(PushConstants));
    return variants_[index].emplace(Variant{std::move(program), std::move(pipeline)});
}

void Recorder::record(VkCommandBuffer commands, const Job& job) const {
    if (job.rows.first == job.rows.end) return;
    PushConstants constants{};
    auto* next = std::transform(job.source.begin(), job.source.begin() + kernel::source_planes(plan_),
                                constants.planes.data(), pushed_binding);
    std::transform(job.destination.begin(), job.destination.end(), next, pushed_binding);
    const Variant& chosen = variant(kernel::fits(aligned_tile_, job.source, job.destination));
    constants.rows = chosen.program.row_arguments(job.rows);
    const kernel::GridSize grid = chosen.program.grid(job.rows);
    chosen.pipeline.dispatch(commands, &constants, grid.x, grid.y);
}

}  // namespace pixmill::vulkan
