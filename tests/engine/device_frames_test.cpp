// Device frames that a kernel could not follow, on the stand-in driver. The fixture reports any kernel that tries.
#include "engine/stand_in_test.hpp"

namespace pixmill::test {
namespace {

using DeviceFrames = StandInTest;

TEST_F(DeviceFrames, BadOnesAreRefusedAnywhereInABatch) { EXPECT_EQ(check_bad_device_frames(), ""); }

TEST_F(DeviceFrames, AllOfACallAreOnOneGpu) {
    const Image image{"nv12", 16, 8};
    const Converter convert(image, {"nv21"});
    const FramePool first(image, {.storage = Storage::cuda, .device = 0});
    const FramePool second(image, {.storage = Storage::cuda, .device = 1});
    const std::array here{first.acquire(), first.acquire()};
    const std::array there{second.acquire(), second.acquire()};
    const auto refused = [](std::string_view part, const std::function<void()>& action) {
        return fails(Status::invalid_argument, part, action);
    };
    EXPECT_TRUE(refused("plane 0 of the destination is on CUDA device 1", [&] { convert(here[0], there[0]); }));
    EXPECT_TRUE(refused("is on CUDA device 0", [&] { convert.enqueue(there[0], here[0], nullptr); }));
    EXPECT_TRUE(refused("is on CUDA device 1", [&] { Queue(convert).submit(here[0], there[0]).wait(); }));
    EXPECT_TRUE(refused("frame 1 of the batch: plane 0 of the source is on CUDA device 1", [&] {
        convert.enqueue(std::array<Frame, 2>{here[0], there[0]}, std::array<Frame, 2>{here[1], there[1]}, nullptr);
    }));
    const Frame split({here[0].planes[0], there[0].planes[1]}, {}, Memory::cuda);
    EXPECT_TRUE(refused("plane 1 of the source is on CUDA device 1", [&] { convert(split, here[1]); }));

    const cuda::ContextScope scope(cuda::primary_context(1));
    cuda::Stream stream = nullptr;
    ASSERT_EQ(cuda::driver().stream_create(&stream, cuda::kStreamNonBlocking), 0);
    EXPECT_TRUE(refused("the stream belongs to CUDA device 1", [&] { convert.enqueue(here[0], here[1], stream); }));
    cuda::driver().stream_destroy(stream);
}

TEST_F(DeviceFrames, EveryGpuReachesPinnedMemory) {
    const Image image{"gray", 16, 8};
    const Buffer pinned(frame_bytes(image), Storage::pinned, 0);
    const Buffer on_device(frame_bytes(image), Storage::cuda, 2);
    const int kernels = stand_in::counts().kernels[2];
    Converter(image, image)(wrap(image, pinned.data(), {}, Memory::cuda),
                            wrap(image, on_device.data(), {}, Memory::cuda));
    EXPECT_EQ(stand_in::counts().kernels[2], kernels + 1);
}

}  // namespace
}  // namespace pixmill::test
