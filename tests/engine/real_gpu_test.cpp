// Host frames and queues on a real GPU.
#include <atomic>
#include <deque>
#include <fstream>
#include <thread>

#include "engine/checks.hpp"
#include "gpu/device_frame.hpp"
#include "gpu/gpu_cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

using GpuHostFrames = GpuTest;

TEST_F(GpuHostFrames, SeededCasesInEveryMixOfMemory) {
    const FineSlices fine_slices;
    std::atomic<int> next = 0;
    std::vector<std::jthread> workers(std::max(1U, std::thread::hardware_concurrency()));
    for (auto& worker : workers) {
        worker = std::jthread([&] {
            for (int index = next++; index < quick_or_long(kCoveringCases, 5000); index = next++) {
                const Case c = make_case(index, {.max_width = 300, .max_height = 90});
                EXPECT_NO_THROW(EXPECT_EQ(check_mix(c, index % 9), "")) << describe(c);
            }
        });
    }
}

TEST_F(GpuHostFrames, ResampledCasesInEveryMixOfMemory) {
    const FineSlices fine;
    for (const int index : shared_out(indices(quick_or_long(45, 900))))
        EXPECT_EQ(check_mix(make_gpu_geometry_case(index, 4), index % 9), "");
}

using GpuBoxes = GpuHostFrames;

TEST_F(GpuBoxes, SeededCasesEqualTheReference) {
    for (const int index : shared_out(indices(quick_or_long(240, 4000))))
        EXPECT_EQ(check_boxes(make_gpu_box_case(index), index % 3), "");
}

TEST_F(GpuBoxes, MayNeedSeveralLaunches) {
    for (int way = 0; way < 3; ++way) EXPECT_EQ(check_boxes(many_boxes_case(500, 300), way), "");
    EXPECT_EQ(check_boxes(many_boxes_case(70000, 2), 2), "");
}

TEST_F(GpuHostFrames, LargeFramesThroughAQueueInEveryMixOfMemory) {
    for (Case c : {plain_case({"vuya_4444_32f", 1024, 576}, {"p010le", 1024, 576}),
                   plain_case({"nv12", 1279, 719}, {"rgb24", 1279, 719})}) {
        std::deque<StoredCase> stored_cases;
        for (int mix = 0; mix < 9; ++mix, ++c.content_seed)
            stored_cases.emplace_back(c, kStorages.at(mix / 3), kStorages.at(mix % 3));
        Queue queue(make_converter(c, {.backend = Backend::cuda}));
        for (const StoredCase& stored : stored_cases) queue.submit(stored.source(), stored.destination());
        queue.finish();
        for (const StoredCase& stored : stored_cases) EXPECT_EQ(stored.difference(), "") << describe(c);
    }
}

TEST_F(GpuHostFrames, RowsMayLieMoreThanTwoGibibytesApart) {
    EXPECT_EQ(check_long_strides(false), "");
    if (long_mode()) {
        EXPECT_EQ(check_long_strides(true), "");  // Pins 4 GiB.
    }
}

TEST_F(GpuHostFrames, OnlyPageableMemoryIsStaged) {
    const Image image{"rgba", 1024, 1024};
    const auto is_staged = [&](const Buffer& buffer) {
        const Converter convert(image, {"bgra"}, {.backend = Backend::cuda, .timings = true});
        convert(wrap(image, buffer.data()), wrap(image, buffer.data()));
        const Stats stats = convert.stats();
        EXPECT_GT(std::min({stats.upload_ms, stats.convert_ms, stats.download_ms}), 0);
        return stats.staging_ms > 0;
    };
    std::vector<std::byte> own(frame_bytes(image));
    EXPECT_TRUE(is_staged(Buffer(own.size())));
    EXPECT_FALSE(is_staged(Buffer(own.size(), Storage::pinned)));
    EXPECT_FALSE(is_staged(Buffer::registered(own)));
}

TEST_F(GpuHostFrames, MemoryIsFreedWithItsOwner) {
    const auto is_known = [](const std::byte* address) {
        auto attribute = cuda::PointerAttribute::memory_type;
        auto type = cuda::MemoryType::none;
        void* answer = &type;
        must(cuda::driver().pointer_attributes(1, &attribute, &answer, cuda::device_pointer(address)));
        return type != cuda::MemoryType::none;
    };
    std::vector<std::byte> own(1 << 22);
    for (int kind = 0; kind < 3; ++kind) {
        Buffer buffer = kind == 0 ? Buffer::registered(own) : Buffer(own.size(), kStorages.at(kind));
        const std::byte* address = buffer.data();
        EXPECT_TRUE(is_known(address));
        buffer = {};
        EXPECT_FALSE(is_known(address));
    }
}

TEST_F(GpuHostFrames, ACallFollowsTheDefaultStreamOfAContextThatIsDestroyedFirst) {
    const Image image{"gray", 2048, 1024};
    const Converter convert(image, image);
    const TestFrame result(image);
    cuda::Context own = nullptr;
    cuda::DevicePointer memory = 0;
    must(cuda::driver().context_create(&own, 0, 0));
    must(cuda::driver().allocate(&memory, frame_bytes(image)));
    for (const uint8_t value : {100, 200}) {
        must(cuda::driver().launch_host_function(
            nullptr, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }, nullptr));
        must(cuda::driver().set_bytes_async(memory, value, frame_bytes(image), nullptr));
        convert(wrap(image, cuda::address_of(memory), {}, Memory::cuda), result.frame());
        EXPECT_TRUE(result.bytes() == std::vector<uint8_t>(frame_bytes(image), value));
    }
    must(cuda::driver().context_destroy(own));
}

TEST_F(GpuHostFrames, NothingDisturbsTheApplicationsGraphCapture) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const auto call = []<class... Arguments>(const char* symbol, Arguments... arguments) {
        return reinterpret_cast<cuda::Result (*)(Arguments...)>(cuda::driver_symbol(symbol))(arguments...);
    };
    const Buffer target(64, Storage::cuda);
    for (const unsigned flags : {cuda::kStreamNonBlocking, cuda::kStreamBlocking}) {
        cuda::Stream stream = nullptr;
        must(cuda::driver().stream_create(&stream, flags));
        const auto begin = [&] {
            must(call("cuStreamBeginCapture_v2", stream, cuda::CaptureMode::global));
            must(cuda::driver().set_bytes_async(cuda::device_pointer(target.data()), 1, target.size(), stream));
        };
        const auto end = [&] {
            void* graph = nullptr;
            return call("cuStreamEndCapture", stream, &graph) == cuda::kSuccess &&
                   call("cuGraphDestroy", graph) == cuda::kSuccess;
        };
        // The scope above has relaxed this thread's mode, which an application's thread would not have.
        auto mode = cuda::CaptureMode::global;
        must(cuda::driver().exchange_capture_mode(&mode));
        EXPECT_EQ(check_during_capture(begin, end), "") << flags;
        must(cuda::driver().stream_destroy(stream));
    }
}

TEST_F(GpuHostFrames, BadDeviceFramesAreRefusedAnywhereInABatch) { EXPECT_EQ(check_bad_device_frames(), ""); }

TEST_F(GpuHostFrames, AHundredThousandNumberedFramesArriveInOrderInFlatMemory) {
    for (const bool shared : {false, true}) {
        int64_t first_pages = 0;
        const auto growth_in_half_mebibytes = [&] {
            int64_t pages = 0;
            std::ifstream("/proc/self/statm") >> pages >> pages;
            if (first_pages == 0) first_pages = pages;
            return std::max<int64_t>(pages - first_pages, 0) / 128;
        };
        const Storage storage = shared ? Storage::pinned : Storage::pageable;
        EXPECT_EQ(check_numbered_frames(Backend::cuda, {4, 12'500, shared, storage, growth_in_half_mebibytes}), "");
    }
}

}  // namespace
}  // namespace pixmill::test
