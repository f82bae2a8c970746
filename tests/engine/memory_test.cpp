// Allocation, registration and pools, on the stand-in driver.
#include "engine/stand_in_test.hpp"

namespace pixmill::test {
namespace {

using Memories = StandInTest;

TEST_F(Memories, EachStorageIsAlignedAndReleasedOnce) {
    for (const Storage storage : kStorages) {
        void* data = nullptr;
        ASSERT_EQ(pixmill_memory_allocate(static_cast<pixmill_storage>(storage), 1, 1000, &data), PIXMILL_OK);
        EXPECT_EQ(reinterpret_cast<uintptr_t>(data) % 256, 0U);
        EXPECT_EQ(stand_in::counts().live, storage == Storage::pageable ? 0 : 1);
        EXPECT_EQ(pixmill_memory_release(data), PIXMILL_OK);
        EXPECT_EQ(pixmill_memory_release(data), PIXMILL_ERROR_INVALID_ARGUMENT);
    }
    EXPECT_EQ(pixmill_memory_release(nullptr), PIXMILL_OK);
    EXPECT_TRUE(fails(Status::invalid_argument, "one byte", [] { return Buffer(0); }));
    EXPECT_TRUE(fails(Status::out_of_memory, "host memory", [] { return Buffer(SIZE_MAX); }));
    EXPECT_TRUE(fails(Status::unavailable, "no cuda device 7", [] { return Buffer(1, Storage::pinned, 7); }));
}

TEST_F(Memories, ABufferIsStagedUnlessAllOfItIsRegistered) {
    const Image image{"gray", 32, 16};
    std::vector<std::byte> bytes(frame_bytes(image));
    const auto is_staged = [&] {
        const Converter fill = Converter::filler(image, {}, {.backend = Backend::cuda, .timings = true});
        fill(Frame{}, wrap(image, bytes.data()));
        return fill.stats().staging_ms > 0;
    };
    {
        const Buffer whole = Buffer::registered(bytes);
        EXPECT_FALSE(is_staged());
        EXPECT_TRUE(fails(Status::invalid_argument, "already", [&] { return Buffer::registered(bytes); }));
    }
    EXPECT_TRUE(is_staged());
    const Buffer first_half = Buffer::registered(std::span(bytes).first(256));
    EXPECT_TRUE(is_staged());
    const Buffer second_half = Buffer::registered(std::span(bytes).last(256));
    EXPECT_TRUE(is_staged());
}

TEST_F(Memories, APoolLendsEachFrameOnceAndWaitsForOneToComeBack) {
    const FramePool pool({"nv12", 6, 4}, {.frames = 2, .storage = Storage::cuda, .strides = {64, 32}});
    PooledFrame first = pool.acquire();
    const PooledFrame second = pool.acquire();
    void* const start = first.planes[0];
    EXPECT_NE(second.planes[0], start);
    EXPECT_EQ(first.planes[1], static_cast<std::byte*>(start) + 256);
    EXPECT_EQ(first.strides[1], 32);
    EXPECT_EQ(first.memory, PIXMILL_MEMORY_CUDA);
    EXPECT_FALSE(pool.try_acquire().has_value());
    const std::jthread waiter([&] { EXPECT_EQ(pool.acquire().planes[0], start); });
    first = {};
}

TEST_F(Memories, AFrameKeepsItsPoolAlive) {
    const PooledFrame frame = FramePool({"gray", 8, 8}, {.storage = Storage::pinned}).acquire();
    EXPECT_EQ(stand_in::counts().live, 4);
}

TEST_F(Memories, APoolRefusesFramesThatAreNotOnLoan) {
    const Image image{"gray", 8, 8};
    const pixmill_image described = detail::to_c(image);
    pixmill_pool* pool = nullptr;
    ASSERT_EQ(pixmill_pool_create(&described, nullptr, &pool), PIXMILL_OK);
    Frame frame;
    EXPECT_EQ(pixmill_pool_release(pool, &frame), PIXMILL_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(pixmill_pool_acquire(pool, 1, &frame), PIXMILL_OK);
    EXPECT_EQ(pixmill_pool_release(pool, &frame), PIXMILL_OK);
    EXPECT_EQ(pixmill_pool_release(pool, &frame), PIXMILL_ERROR_INVALID_ARGUMENT);
    pixmill_pool_destroy(pool);
    EXPECT_TRUE(
        fails(Status::invalid_argument, "shorter than a row", [&] { return FramePool(image, {.strides = {4}}); }));
}

}  // namespace
}  // namespace pixmill::test
