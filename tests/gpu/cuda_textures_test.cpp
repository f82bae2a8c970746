// Frames in CUDA arrays, on a real GPU.
#include "api/refusals.hpp"
#include "gpu/device_texture.hpp"
#include "gpu/gpu_cases.hpp"
#include "support/long_mode.hpp"
#include "support/texture_jobs.hpp"

namespace pixmill::test {
namespace {

class Arrays : public GpuTest {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        if (!IsSkipped() && !HasFailure()) scope_.emplace(cuda::primary_context(0));
    }

private:
    std::optional<cuda::ContextScope> scope_;
};

TEST_F(Arrays, SeededCasesEqualTheReference) {
    for (const int index : shared_out(indices(quick_or_long(320, 3000)))) {
        const Case c = make_texture_case(index);
        EXPECT_EQ(difference_in_arrays(c, index + index / 3), "") << describe(c);
    }
}

TEST_F(Arrays, UsualJobsEqualTheReference) {
    for (const Case& c : shared_out(texture_job_cases())) {
        for (int turn = 0; turn < 6; ++turn) EXPECT_EQ(difference_in_arrays(c, turn), "") << describe(c);
    }
}

TEST_F(Arrays, PlanarOnesEqualTheReference) {
    for (const char* from : {"nv12", "p010le"}) {
        for (const char* to : {"nv12", "p010le"}) {
            SCOPED_TRACE(concat(from, " to ", to));
            for (int height = 34; height <= 140; height += 2)
                EXPECT_EQ(difference_in_planar_arrays(300, height, from, to), "") << height;
            for (const auto& [width, height] : {std::pair{2, 34}, {66, 258}, {1920, 1080}, {8192, 36}})
                EXPECT_EQ(difference_in_planar_arrays(width, height, from, to), "") << width << "x" << height;
        }
    }
}

TEST_F(Arrays, PlainOnesForVideoCodingEqualTheReference) {
    for (const int height : {17, 33, 270}) {
        TextureCase tried(plain_case({"bgra", 300, height}, {"rgba64le"}), 2, untyped_formats());
        const DeviceTextures source(tried.source, cuda::ArrayShape::kVideo);
        const DeviceTextures destination(tried.destination, cuda::ArrayShape::kVideo);
        run(tried.c, make_converter(tried.c, {}), source.frame_or({}), destination.frame_or({}));
        destination.download();
        EXPECT_EQ(tried.difference(), "") << height;
    }
}

TEST_F(Arrays, APlanarOneWithTooFewRowsIsRefused) {
    const cuda::OwnedArray low = cuda::make_array(video_shape(300, 32, cuda::ArrayShape::Format::nv12));
    expect_thrown([&] { wrap_cuda_array(low.get()); }, {"has a plane of 16 rows"}, kUnsupported);
}

// A kernel may start before the one before it has ended, and surfaces are read through a cache.
TEST_F(Arrays, EachConversionSeesWhatTheOneBeforeWrote) {
    const Image image{"gray", 64, 64};
    TestFrame first(image);
    first.randomise(1);
    std::array host{tight_textures(first), tight_textures(first)};
    const std::array arrays{DeviceTextures(host[0]), DeviceTextures(host[1])};
    const Converter turn(image, image, {.rotate = 90});
    const TestStream stream;
    for (int round = 0; round < 1002; ++round)
        turn.enqueue(arrays[round % 2].frame_or({}), arrays[1 - round % 2].frame_or({}), stream.get());
    stream.wait();
    std::vector<std::byte> expected = host[0][0].bytes;
    std::ranges::reverse(expected);
    arrays[0].download();
    EXPECT_TRUE(host[0][0].bytes == expected);
}

}  // namespace
}  // namespace pixmill::test
