// Plans with tables, and boxes, through the CUDA back end on the stand-in driver.
#include "backends/cuda/tables.hpp"
#include "engine/stand_in_test.hpp"
#include "gpu/gpu_cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

using Resampled = StandInTest;

Case resizing_case(int width) { return plain_case({"nv12", width, 20}, {"rgb24", 12, 8}); }

TEST_F(Resampled, EveryMixOfMemoryGivesTheReferenceBytes) {
    for (int index = 0; index < quick_or_long(9, 900); ++index)
        ASSERT_EQ(check_mix(make_geometry_case(index, {.max_width = 30, .max_height = 20}), index % 9), "");
}

TEST_F(Resampled, EveryMixOfMemoryGivesTheReferenceBytesWithLight) {
    for (int index = 0; index < quick_or_long(9, 900); ++index) {
        Case c = make_light_case(index, {.max_width = 20, .max_height = 20});
        c.in_place = false;
        ASSERT_EQ(check_mix(c, index % 9), "");
    }
}

TEST_F(Resampled, SlicesGetTheirRowsHoweverThePictureIsTurnedAndPlaced) {
    for (const int rotate : {0, 90, 180}) {
        Case c = plain_case({"gray", 16, 40}, {"gray", 8, 24}, {.rotate = rotate, .place = {1, 5, 6, 14}});
        c.source_placement = {.padding = 3};
        const int kernels = stand_in::counts().kernels[0];
        EXPECT_EQ(check_mix(c, rotate == 0 ? 4 : 0), "");
        EXPECT_GT(stand_in::counts().kernels[0], kernels + 2);
    }
}

TEST_F(Resampled, APreparedConverterOnlyLaunches) {
    const StoredCase stored(resizing_case(32), Storage::cuda, Storage::cuda);
    const Converter convert = make_converter(resizing_case(32), {});
    convert.prepare();
    const int made = stand_in::counts().made;
    convert(stored.source(), stored.destination());
    EXPECT_EQ(stand_in::counts().made, made);
    EXPECT_EQ(stored.difference(), "");
}

// Destroying it does not wait either, or this would hang.
TEST_F(Resampled, EnqueuedWorkOutlivesItsConverter) {
    const StoredCase stored(resizing_case(34), Storage::cuda, Storage::cuda);
    {
        const Converter convert = make_converter(resizing_case(34), {});
        convert.prepare();
        stand_in::hold(Work::kernel);
        convert.enqueue(stored.source(), stored.destination(), nullptr);
    }
    stand_in::resume(Work::kernel);
    EXPECT_EQ(stored.difference(), "");
}

TEST_F(Resampled, TablesAreSharedAndFreedOnceManyAreIdle) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    cuda::ContextId context = 0;
    ASSERT_EQ(cuda::driver().context_id(nullptr, &context), 0);
    const std::shared_ptr held = cuda::upload_tables(context, {7, 7});
    for (uint32_t word = 0; word < 600; ++word) cuda::upload_tables(context, {word});
    EXPECT_LT(stand_in::counts().tables, 300);
    EXPECT_EQ(cuda::upload_tables(context, {7, 7}), held);
}

TEST_F(Resampled, BoxesInEitherMemoryGiveTheReferenceBytes) {
    for (int index = 0; index < quick_or_long(6, 300); ++index)
        ASSERT_EQ(check_boxes(make_gpu_box_case(index), index % 3), "");
}

TEST_F(Resampled, BoxesThatNoKernelCouldFollowAreRefused) {
    const BoxCase c = many_boxes_case(2, 1);
    const Converter convert = make_converter(c, {});
    BoxFrames frames(c);
    const StoredFrame source(frames.sources[0], Storage::cuda);
    const std::array sources{source.frame()};
    const Buffer destinations(frames.destinations.size(), Storage::cuda);
    const auto refused = [&](std::string_view part, const BoxBatch& batch) {
        return fails(Status::invalid_argument, part, [&] { convert.enqueue_boxes(batch, nullptr); });
    };
    EXPECT_TRUE(refused("these are in host memory", frames.batch()));
    BoxBatch batch = frames.batch_at(sources, destinations.data(), Memory::cuda);
    batch.box_memory = Memory::cuda;
    EXPECT_TRUE(refused("the list of boxes is marked as CUDA memory", batch));
    batch.box_memory = Memory::host;
    batch.destination_step = int64_t{1} << 37;
    EXPECT_TRUE(refused("box 1 of the batch: plane 0 of the destination", batch));
}

}  // namespace
}  // namespace pixmill::test
