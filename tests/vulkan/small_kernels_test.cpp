// The IR's small kernels, on the machine's first Vulkan device.
#include "gpu/small_kernels.hpp"

#include <cstring>

#include "drivers/vulkan/command_buffer.hpp"
#include "drivers/vulkan/pipeline.hpp"
#include "gpu/gpu_cases.hpp"
#include "vulkan/vulkan_test.hpp"

namespace pixmill::test {
namespace {

using SmallKernels = VulkanTest;

Memories run_on(const vulkan::OwnDevice& device, const SmallKernel& small) {
    std::vector<uint32_t> pushed = small.scalars;
    pushed.resize(small.kernel.scalar_bytes / kernel::kWordBytes);
    std::vector<vulkan::Buffer> buffers;
    for (const std::vector<uint8_t>& memory : small.before) {
        const BoundAt& bound = small.bindings[buffers.size()];
        const vulkan::Buffer& buffer = buffers.emplace_back(device, memory.size(), vulkan::Place::host);
        std::memcpy(buffer.bytes().data(), memory.data(), memory.size());
        const uint64_t address = reinterpret_cast<uintptr_t>(buffer.address()) + bound.offset;
        pushed.insert(pushed.end(), {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32),
                                     static_cast<uint32_t>(bound.stride)});
    }
    const vulkan::Pipeline pipeline(device.calls, device.handle,
                                    kernel::emit_spirv(small.kernel, device.abilities.floats),
                                    kernel::pushed_bytes(small.kernel));
    vulkan::CommandBuffer commands(device);
    pipeline.dispatch(commands.begin(), pushed.data(), small.blocks, 1);
    commands.barrier();
    commands.submit();
    commands.wait();
    Memories memories = small.before;
    for (size_t index = 0; index < buffers.size(); ++index) {
        std::memcpy(memories[index].data(), buffers[index].bytes().data(), memories[index].size());
    }
    return memories;
}

TEST_F(SmallKernels, GiveTheirResults) {
    for (const SmallKernel& small : shared_out(small_kernels_in_both_forms())) {
        EXPECT_EQ(difference(small, run_on(device(), small)), "");
    }
}

}  // namespace
}  // namespace pixmill::test
