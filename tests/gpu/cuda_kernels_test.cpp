// The IR's small kernels, and the kernels emitted for older GPUs, on a real GPU.
#include "api/views.hpp"
#include "backends/cuda/launcher.hpp"
#include "backends/cuda/modules.hpp"
#include "drivers/cuda/devices.hpp"
#include "gpu/device_frame.hpp"
#include "gpu/gpu_cases.hpp"
#include "gpu/small_kernels.hpp"
#include "kernel/emit/ptx.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

// The parameter is the compute capability that kernels are emitted for. A newer GPU runs them too.
class EmittedFor : public GpuTest, public testing::WithParamInterface<int> {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        if (IsSkipped() || HasFatalFailure()) return;
        if (cuda::compute_capability(0) < GetParam()) GTEST_SKIP() << "the GPU lacks these kernels' instructions";
    }
};

Memories run_on_device(const SmallKernel& small, int capability) {
    const cuda::Driver& driver = cuda::driver();
    Memories memories = small.before;
    std::vector<uint64_t> starts;
    for (std::vector<uint8_t>& memory : memories) {
        cuda::DevicePointer buffer = 0;
        must(driver.allocate(&buffer, memory.size()));
        must(driver.copy_async(buffer, cuda::device_pointer(memory.data()), memory.size(), nullptr));
        starts.push_back(buffer);
    }
    cuda::ContextId context = 0;
    must(driver.context_id(nullptr, &context));
    const cuda::Function function = cuda::load_kernel(context, kernel::emit_ptx(small.kernel, capability));
    const cuda::LaunchConfig config{.grid = {static_cast<unsigned>(small.blocks), 1, 1},
                                    .block = {kernel::kLanes, static_cast<unsigned>(small.kernel.warps), 1}};
    std::vector<std::byte> arguments = small.arguments(starts);
    void* parameter = arguments.data();
    must(driver.launch(&config, function, &parameter, nullptr));
    for (size_t index = 0; index < memories.size(); ++index) {
        std::vector<uint8_t>& memory = memories[index];
        must(driver.copy_async(cuda::device_pointer(memory.data()), starts[index], memory.size(), nullptr));
        must(driver.stream_synchronize(nullptr));
        must(driver.free(starts[index]));
    }
    return memories;
}

TEST_P(EmittedFor, SmallKernelsGiveTheirResults) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    for (const SmallKernel& small : shared_out(small_kernels_in_both_forms())) {
        EXPECT_EQ(difference(small, run_on_device(small, GetParam())), "");
    }
}

class OneJob : public cuda::JobList {
public:
    explicit OneJob(const Job& job) : job_(job) {}
    [[nodiscard]] size_t size() const override { return 1; }
    [[nodiscard]] Job at(size_t /*index*/) const override { return job_; }

private:
    Job job_;
};

TEST_P(EmittedFor, ConversionsEqualTheReference) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    std::vector<Case> cases = seeded_chain_cases(quick_or_long(20, 200));
    for (int index = 0; index < quick_or_long(kCoveringCases, 3000); ++index)
        cases.push_back(make_gpu_case(index, GetParam()));
    for (const Case& c : resizing_job_cases()) cases.push_back(c);
    for (int index = 0; index < quick_or_long(40, 1000); ++index)
        cases.push_back(make_gpu_geometry_case(index, GetParam()));
    for (const Case& c : shared_out(cases)) {
        const Converter converter = make_converter(c, {.backend = Backend::reference});
        const CaseFrames frames(c);
        const DeviceFrame source(frames.source);
        const DeviceFrame destination(frames.destination);
        const Job job = job_of(c, plan_of(converter), (c.in_place ? destination : source).frame(), destination.frame());
        const cuda::Launcher launcher(plan_of(converter), GetParam());
        const TestStream stream;
        if (c.index % 5 == 0) {
            launcher.launch(OneJob(job), stream.get());
        } else {
            launcher.launch(job, stream.get());
        }
        stream.wait();
        EXPECT_EQ(destination.download().difference_from(run(c, {.backend = Backend::reference}).destination), "")
            << describe(c);
    }
}

INSTANTIATE_TEST_SUITE_P(Sm, EmittedFor, testing::Values(50, 80, 90), testing::PrintToStringParamName());

}  // namespace
}  // namespace pixmill::test
