// The back end auto, on the stand-in driver. The CPU's times are told to the router, so no test depends on a clock.
#include <cstring>

#include "engine/stand_in/symbols.hpp"
#include "engine/stand_in_test.hpp"

namespace pixmill::test {
namespace {

using Auto = StandInTest;

// Its frames of that storage go to the GPU.
Converter moved_to_gpu(const Options& options, Storage storage = Storage::pageable) {
    Converter converter = converter_for(large_case(), options);
    devices(Backend::cuda);
    report_cpu_time(converter, kVerySlowMs, storage);
    engine::background::wait();
    EXPECT_EQ(converter.stats().backend, PIXMILL_BACKEND_CUDA) << converter.stats().reason;
    return converter;
}

std::string convert_once(const Converter& convert, Storage storage = Storage::pageable) {
    const StoredCase stored(large_case(), storage, storage);
    convert(stored.source(), stored.destination());
    return stored.difference();
}

TEST_F(Auto, SmallJobsNeverStartTheDriver) {
    in_fresh_process([] {
        TestFrame source({"uyvy422", 2, 1});
        const TestFrame destination({"yuyv422", 2, 1});
        source.set_bytes(std::vector<uint8_t>{0x80, 0x10, 0x80, 0xEB});
        const Converter tiny(source.image(), destination.image());
        tiny(source.frame(), destination.frame());
        Queue(tiny).submit(source.frame(), destination.frame());
        EXPECT_EQ(destination.bytes(), (std::vector<uint8_t>{0x10, 0x80, 0xEB, 0x80}));
        EXPECT_TRUE(says(tiny.info().backend_reason, "too small"));

        const Converter brief = converter_for(large_case(), {});
        EXPECT_TRUE(says(brief.info().backend_reason, "start on the CPU"));
        report_cpu_time(brief, 40);  // 320 ms in all.
        engine::background::wait();
        EXPECT_TRUE(says(brief.stats().reason, "40 ms on the CPU"));
        EXPECT_FALSE(stand_in::counts().starting);
    });
}

TEST_F(Auto, MemoryThatTheApplicationPinnedItselfIsRecognised) {
    in_fresh_process([] {
        const CaseFrames frames(large_case());
        cuda::Context context = nullptr;
        ASSERT_EQ(cuda::cuInit(0), 0);
        ASSERT_EQ(cuda::cuCtxCreate_v2(&context, 0, 0), 0);
        const std::span source = frames.source.buffer(0);
        ASSERT_EQ(cuda::cuMemHostRegister_v2(source.data(), source.size(), 0), 0);

        const Converter convert = converter_for(large_case(), {});
        report_cpu_time(convert, 5);
        engine::background::wait();
        convert(frames.source.frame(), frames.destination.frame());
        EXPECT_TRUE(says(convert.stats().reason, "from pinned to pageable memory"));
    });
}

TEST_F(Auto, FramesAndDestructionGoOnWhileTheDriverStarts) {
    in_fresh_process([] {
        stand_in::hold(Work::start);
        {
            const Converter converter = converter_for(large_case(), {});
            report_cpu_time(converter, kVerySlowMs);
            spin_until([] { return stand_in::counts().starting; });
            EXPECT_EQ(convert_once(converter), "");
        }
        stand_in::resume(Work::start);
        engine::background::wait();
        EXPECT_EQ(stand_in::counts().live, 0);
    });
}

// The stand-in aborts if its exit handler finds it still starting.
TEST_F(Auto, TheProcessMayEndWhileTheDriverStarts) {
    in_fresh_process([] {
        stand_in::hold(Work::start);
        report_cpu_time(converter_for(large_case(), {}), kVerySlowMs);
        spin_until([] { return stand_in::counts().starting; });
        std::thread([] {
            spin_until(is_exiting);
            stand_in::resume(Work::start);
        }).detach();
    });
}

TEST_F(Auto, ADriverThatIsTooOldLeavesFramesOnTheCpu) {
    in_fresh_process([] {
        stand_in::set_version(11040);
        const Converter converter = converter_for(large_case(), {});
        report_cpu_time(converter, kVerySlowMs);
        engine::background::wait();
        EXPECT_EQ(convert_once(converter), "");
        EXPECT_TRUE(says(converter.stats().reason, "too old"));
    });
}

TEST_F(Auto, FramesMoveToAQuickerGpuWithNothingLeftToAllocateOrCompile) {
    const StoredCase stored(large_case(), Storage::pageable, Storage::pageable);
    const Converter convert = moved_to_gpu({});
    const stand_in::Counts before = stand_in::counts();
    convert(stored.source(), stored.destination());
    EXPECT_EQ(stored.difference(), "");
    EXPECT_GT(stand_in::counts().kernels[0], before.kernels[0]);
    EXPECT_EQ(stand_in::counts().made, before.made);
    EXPECT_TRUE(says(convert.stats().reason, "in pageable memory"));
}

TEST_F(Auto, EachKindOfMemoryHasItsOwnRoute) {
    const Converter converter = moved_to_gpu({.timings = true}, Storage::pinned);
    EXPECT_EQ(convert_once(converter, Storage::pageable), "");
    EXPECT_EQ(converter.stats().gpu_frames, 0);
    EXPECT_EQ(convert_once(converter, Storage::pinned), "");
    EXPECT_EQ(converter.stats().gpu_frames, 1);
}

TEST_F(Auto, AfterAnyFaultTheCpuGivesTheSameBytes) {
    const std::array<void (*)(), 2> faults{
        [] { stand_in::lose_device(1); },
        [] { stand_in::fail_call(1, stand_in::kLaunchOutOfResources, "cuLaunchKernelEx"); }};
    for (const auto inject : faults) {
        for (const Storage storage : {Storage::pageable, Storage::pinned}) {
            const StoredCase first(large_case(), storage, storage);
            const StoredCase second(large_case(), storage, storage);
            Warnings warnings;
            const Converter converter = moved_to_gpu(warnings.in({}), storage);
            Queue queue(converter);
            inject();
            const QueuedJob job = queue.submit(first.source(), first.destination());
            queue.submit(second.source(), second.destination());
            job.wait_source_released();
            std::memset(first.source().planes[0], 0, frame_bytes(large_case().source));
            queue.finish();
            EXPECT_EQ(first.difference() + second.difference() + stand_in::counts().misuse, "");
            ASSERT_EQ(warnings.lines.size(), 1U);
            EXPECT_TRUE(says(warnings.lines[0], "stay on the CPU: the CUDA driver failed"));
            EXPECT_EQ(converter.stats().backend, PIXMILL_BACKEND_CPU);
            stand_in::reset_faults();
        }
    }
}

TEST_F(Auto, OutOfMemoryInTheBackgroundLeavesFramesOnTheCpu) {
    devices(Backend::cuda);
    const Converter converter = converter_for(large_case(), {});
    stand_in::fail_call(3, cuda::kOutOfMemory, "cuMemHostAlloc");
    report_cpu_time(converter, kVerySlowMs);
    engine::background::wait();
    EXPECT_EQ(convert_once(converter), "");
    EXPECT_TRUE(says(converter.stats().reason, "CUDA_ERROR_OUT_OF_MEMORY"));
    EXPECT_EQ(stand_in::counts().live, 0);
}

TEST_F(Auto, AGpuThatGivesOtherBytesGetsNoFrame) {
    devices(Backend::cuda);
    stand_in::miscompute();
    const Converter converter = converter_for(large_case(), {.timings = true});
    report_cpu_time(converter, kVerySlowMs);
    engine::background::wait();
    EXPECT_EQ(convert_once(converter), "");
    EXPECT_EQ(converter.stats().gpu_frames, 0);
    EXPECT_TRUE(says(converter.stats().reason, "converted a test frame wrongly"));
    EXPECT_EQ(stand_in::counts().live, 0);
}

TEST_F(Auto, AFrameIsNeverConvertedInPlaceWhereAFaultCouldLeaveItHalfDone) {
    Case c = large_case();
    c.in_place = true;
    const StoredCase stored(c, Storage::pinned, Storage::pinned);
    const Converter convert = moved_to_gpu({}, Storage::pinned);
    stand_in::lose_device(1);
    convert(stored.source(), stored.destination());
    EXPECT_EQ(stored.difference(), "");
    EXPECT_EQ(convert.stats().backend, PIXMILL_BACKEND_CUDA);
}

}  // namespace
}  // namespace pixmill::test
