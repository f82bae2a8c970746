// Frames in CUDA arrays on the stand-in driver, and all that is refused of textures on any API.
#include "engine/stand_in_test.hpp"
#include "gpu/device_texture.hpp"
#include "support/texture_jobs.hpp"

namespace pixmill::test {
namespace {

class Textures : public StandInTest {
protected:
    TextureFrame texture(std::initializer_list<cuda::ArrayShape> shapes) {
        std::vector<cuda::Array> arrays;
        for (const cuda::ArrayShape& shape : shapes)
            arrays.push_back(owned_.emplace_back(cuda::make_array(shape)).get());
        return wrap_cuda_arrays(arrays);
    }

    void TearDown() override {
        owned_.clear();
        StandInTest::TearDown();
    }

    cuda::ContextScope scope_{cuda::primary_context(0)};
    std::vector<cuda::OwnedArray> owned_;
};

TEST_F(Textures, EqualTheReferenceBesideDeviceAndHostFrames) {
    int turn = 0;
    for (const Case& c : texture_job_cases()) EXPECT_EQ(difference_in_arrays(c, turn++), "") << describe(c);
    for (int index = 0; index < 12; ++index) {
        const Case c = make_texture_case(index, 80);
        EXPECT_EQ(difference_in_arrays(c, index + index / 3), "") << describe(c);
    }
}

TEST_F(Textures, APlanarArrayHoldsAllPlanes) {
    EXPECT_EQ(difference_in_planar_arrays(70, 34, "nv12", "p010le"), "");
    EXPECT_EQ(difference_in_planar_arrays(70, 34, "p010le", "nv12"), "");
}

TEST_F(Textures, ABatchMayMixThemWithBuffers) {
    std::array cases{TextureCase(usual_case(), 0, untyped_formats()), TextureCase(usual_case(), 1, untyped_formats())};
    const DeviceTextures source(cases[0].source);
    const DeviceTextures destination(cases[1].destination);
    const DeviceFrame linear_source(cases[1].frames.source);
    const DeviceFrame linear_destination(cases[0].frames.destination);
    converter_for(usual_case(), {})
        .enqueue(std::array{source.frame_or({}), linear_source.frame()},
                 std::array{linear_destination.frame(), destination.frame_or({})}, nullptr);
    linear_destination.download();
    destination.download();
    EXPECT_EQ(cases[0].difference() + cases[1].difference(), "");
}

TEST_F(Textures, AnArrayThatCannotBeUsedIsRefusedWithTheCause) {
    const auto changed = [&](auto change) {
        cuda::ArrayShape shape = cuda::array_shape(8, 8, 4);
        change(shape);
        return [this, shape] { texture({shape}); };
    };
    EXPECT_TRUE(fails(Status::unsupported, "array 0 lacks CUDA_ARRAY3D_SURFACE_LDST",
                      changed([](auto& shape) { shape.flags = 0; })));
    EXPECT_TRUE(fails(Status::unsupported, "has depth or layers", changed([](auto& shape) { shape.depth = 2; })));
    EXPECT_TRUE(fails(Status::unsupported, "CUarray_format 145",
                      changed([](auto& shape) { shape.format = cuda::ArrayShape::Format{0x91}; })));
    EXPECT_TRUE(fails(Status::unsupported, "array 0 is for video coding and has a plane of 16 rows",
                      [&] { texture({video_shape(128, 32, cuda::ArrayShape::Format::nv12)}); }));
    EXPECT_TRUE(fails(Status::invalid_argument, "array 0 is a null pointer", [] { wrap_cuda_array(nullptr); }));
    EXPECT_TRUE(fails(Status::invalid_argument, "takes 1 to 4 arrays, not 0", [&] { texture({}); }));
    std::thread([&] {
        EXPECT_TRUE(fails(Status::invalid_argument, "no current one", [&] { wrap_cuda_array(owned_[0].get()); }));
    }).join();
}

TEST_F(Textures, OneThatCannotHoldTheFrameIsRefusedWithTheCause) {
    const TextureFrame p010 = texture({cuda::array_shape(16, 8, 2), cuda::array_shape(8, 4, 4)});
    const TextureFrame rgba = texture({cuda::array_shape(16, 8, 4)});
    const auto refused = [&](const Image& from, const Frame& source, std::string_view part,
                             Status status = Status::invalid_argument) {
        return fails(status, part, [&] { Converter(from, {"bgra", 16, 8})(source, rgba); });
    };
    EXPECT_TRUE(refused({"nv12", 16, 8}, p010,
                        "plane 0 of the source has texels of 2 bytes, but nv12 needs texels of 1 byte there"));
    EXPECT_TRUE(refused({"rgbaf16le", 16, 8}, texture({cuda::array_shape(16, 8, 4)}),
                        "takes 32x8 of 4 bytes, or 16x8 of 8 bytes"));
    EXPECT_TRUE(refused({"p010le", 16, 10}, p010,
                        "plane 0 of the source has 16x8 texels, but p010le at 16x10 takes 16x10 of 2 bytes"));
    EXPECT_TRUE(refused({"yuv420p10le", 16, 8}, p010, "the source's texture has 2 planes, and yuv420p10le has 3"));
    EXPECT_TRUE(refused({"rgba", 16, 8}, rgba, "a texture cannot be converted in place"));
    EXPECT_TRUE(refused({"pal8", 16, 8}, p010, "has a palette", Status::unsupported));
    EXPECT_TRUE(refused({"nv12_4l4", 16, 8}, p010, "tiles of its own", Status::unsupported));
    EXPECT_TRUE(refused({"rgba", 16, 8}, Frame({owned_[0].get()}, {}, Memory::texture),
                        "did not come from pixmill_texture_frame"));
    const TextureFrame twice = wrap_cuda_arrays(std::array{owned_[0].get(), owned_[0].get(), owned_[0].get()});
    EXPECT_TRUE(fails(Status::invalid_argument, "planes 0 and 1 of the destination are the same texture", [&] {
        Converter({"rgba", 16, 8}, {"gbrp16le"})(rgba, twice);
    }));
    EXPECT_TRUE(fails(Status::invalid_argument, "cannot reach CUDA memory", [&] {
        Converter({"p010le", 16, 8}, {"rgba"}, {.backend = Backend::cpu})(p010, rgba);
    }));
}

TEST_F(Textures, HaveNoAddressesToWrapCropOrCutBoxesFrom) {
    const Image image{"rgba", 16, 8};
    const TextureFrame rgba = texture({cuda::array_shape(16, 8, 4)});
    const Buffer memory(frame_bytes(image), Storage::cuda);
    EXPECT_TRUE(fails(Status::unsupported, "use the options crop and place", [&] { crop(image, rgba, {0, 0, 4, 4}); }));
    EXPECT_TRUE(
        fails(Status::invalid_argument, "no address", [&] { wrap(image, memory.data(), {}, Memory::texture); }));
    const std::array boxes{SourceBox{0, 0, 4, 4, 0, 0}};
    const BoxBatch batch{
        .sources = {&rgba.frame(), 1}, .boxes = boxes, .destination = wrap(image, memory.data(), {}, Memory::cuda)};
    EXPECT_TRUE(fails(Status::unsupported, "a batch of boxes takes no textures",
                      [&] { Converter::for_boxes(image, image).convert_boxes(batch); }));
}

TEST_F(Textures, WorkOnlyInTheirOwnContext) {
    const Image image{"rgba", 16, 8};
    const Converter convert(image, image);
    const TextureFrame here = texture({cuda::array_shape(16, 8, 4)});
    const FramePool same_gpu(image, {.storage = Storage::cuda, .device = 0});
    const FramePool other_gpu(image, {.storage = Storage::cuda, .device = 1});
    EXPECT_TRUE(fails(Status::invalid_argument, "the destination's texture is on CUDA device 0",
                      [&] { convert(other_gpu.acquire(), here); }));
    cuda::Context second = nullptr;
    must(cuda::driver().context_create(&second, 0, 0));
    {
        const TestStream stream;
        const cuda::OwnedArray array = cuda::make_array(cuda::array_shape(16, 8, 4));
        EXPECT_TRUE(fails(Status::invalid_argument, "the stream belongs to another CUDA context",
                          [&] { convert.enqueue(here, same_gpu.acquire(), stream.get()); }));
        EXPECT_TRUE(fails(Status::invalid_argument, "another CUDA context than the textures before",
                          [&] { convert(here, wrap_cuda_array(array.get())); }));
        convert(here, same_gpu.acquire());
    }
    must(cuda::driver().context_destroy(second));
}

}  // namespace
}  // namespace pixmill::test
