// Away from the edges, which zimg mirrors, the antialiased filters and the chroma sites equal zimg's.
#include <gtest/gtest.h>
#include <zimg.h>

#include <cmath>

#include "support/cases.hpp"

namespace pixmill::test {
namespace {

constexpr Placement kAligned{.stride_multiple = 64};

zimg_image_format format_of(const TestFrame& frame) {
    const Format& ours = frame.format();
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = frame.image().width;
    format.height = frame.image().height;
    format.depth = ours.components[0].depth;
    format.pixel_type = ours.is_float() ? ZIMG_PIXEL_FLOAT : ZIMG_PIXEL_WORD;
    format.subsample_w = ours.step_x() / 2;
    format.subsample_h = ours.step_y() / 2;
    format.color_family = ours.model == Model::gray ? ZIMG_COLOR_GREY : ZIMG_COLOR_YUV;
    const Siting siting = frame.image().siting;
    format.chroma_location = siting == Siting::center    ? ZIMG_CHROMA_CENTER
                             : siting == Siting::topleft ? ZIMG_CHROMA_TOP_LEFT
                                                         : ZIMG_CHROMA_LEFT;
    return format;
}

template <class Buffer>
Buffer buffer_of(const TestFrame& frame) {
    const Frame planes = frame.frame();
    Buffer buffer{ZIMG_API_VERSION, {}};
    for (int plane = 0; plane < frame.format().plane_count; ++plane)
        buffer.plane[plane] = {planes.planes[plane], planes.strides[plane], ZIMG_BUFFER_MAX};
    return buffer;
}

void resize_with_zimg(const TestFrame& source, const TestFrame& destination, const Options& options) {
    zimg_image_format from = format_of(source);
    const zimg_image_format to = format_of(destination);
    from.active_region = {options.crop.x, options.crop.y, options.crop.width, options.crop.height};
    zimg_graph_builder_params parameters;
    zimg_graph_builder_params_default(&parameters, ZIMG_API_VERSION);
    const ResizeFilter& filter = options.filter;
    parameters.resample_filter = parameters.resample_filter_uv =
        filter.kind == ResizeFilter::cubic     ? ZIMG_RESIZE_BICUBIC
        : filter.kind == ResizeFilter::lanczos ? ZIMG_RESIZE_LANCZOS
                                               : ZIMG_RESIZE_BILINEAR;
    parameters.filter_param_a = parameters.filter_param_a_uv = filter.kind == ResizeFilter::lanczos ? 3 : filter.b;
    parameters.filter_param_b = parameters.filter_param_b_uv = filter.c;
    const std::shared_ptr<zimg_filter_graph> graph(zimg_filter_graph_build(&from, &to, &parameters),
                                                   zimg_filter_graph_free);
    ASSERT_TRUE(graph);
    size_t bytes = 0;
    ASSERT_EQ(zimg_filter_graph_get_tmp_size(graph.get(), &bytes), ZIMG_ERROR_SUCCESS);
    const TestFrame scratch({"gray", 1024, static_cast<int>(bytes / 1024 + 1)});
    const auto in = buffer_of<zimg_image_buffer_const>(source);
    const auto out = buffer_of<zimg_image_buffer>(destination);
    ASSERT_EQ(zimg_filter_graph_process(graph.get(), &in, &out, scratch.frame().planes[0], nullptr, nullptr, nullptr,
                                        nullptr),
              ZIMG_ERROR_SUCCESS);
}

void expect_equal_inside(const Image& from, const Image& to, const Options& options, double bound) {
    TestFrame source(from, kAligned);
    source.set_bytes(std::vector<uint8_t>(frame_bytes(from)));  // zimg reads the unused bits too.
    Random random(from.width);
    // Mid-range noise, since zimg clamps integers between its passes.
    for (int component = 0; component < source.format().plane_count; ++component) {
        std::vector<double> noise(from.width * from.height);
        for (double& value : noise) value = source.format().is_float() ? random.real(0, 1) : random.between(350, 650);
        source.set_numbers(component, noise);
    }
    const TestFrame ours(to, kAligned);
    const TestFrame theirs(to, kAligned);
    Converter(from, to, options)(source.frame(), ours.frame());
    resize_with_zimg(source, theirs, options);
    // Lanczos reaches 3 samples of the coarser grid, and a chroma sample is 2 pixels.
    const auto margin = [](double window, int length) { return static_cast<int>(8 * std::max(1.0, length / window)); };
    int compared = 0;
    for (int component = 0; component < ours.format().plane_count; ++component) {
        const Component& grid = ours.format().components[component];
        const int across = margin(options.crop.width, to.width);
        const int down = margin(options.crop.height, to.height);
        for (int y = grid.rows(down); y < grid.rows(to.height - down); ++y) {
            for (int x = grid.columns(across); x < grid.columns(to.width - across); ++x, ++compared) {
                ASSERT_NEAR(ours.number(component, x, y), theirs.number(component, x, y), bound)
                    << "component " << component << " at " << x << "," << y << " of "
                    << describe(plain_case(from, to, options));
            }
        }
    }
    EXPECT_GT(compared, 30);
}

TEST(Zimg, ResizesAndPlacesChromaAsWeDo) {
    for (int index = 0; index < 60; ++index) {
        Random random(index);
        const bool is_float = index % 3 == 0;
        const auto pick = [&](int parity) {
            // An axis that keeps its length would take our area filter, so the two sides' lengths never meet.
            return Image{.format = is_float ? "grayf32le" : random.pick({"yuv420p10le", "yuv422p10le", "yuv444p10le"}),
                         .width = 4 * random.between(8, 24) + parity,
                         .height = 4 * random.between(8, 16) + parity,
                         .siting = random.pick({Siting::left, Siting::center, Siting::topleft})};
        };
        const Image from = pick(0);
        const Image to = pick(2);
        const PixelRect whole{0, 0, 1.0 * from.width, 1.0 * from.height};
        const Options options{
            .crop = random.one_in(3) ? PixelRect{1.25, 2.5, whole.width - 3, whole.height - 4.75} : whole,
            .filter = random.pick<ResizeFilter>(
                {ResizeFilter::bilinear, ResizeFilter::lanczos, {0, 0.5F}, {1.0F / 3, 1.0F / 3}})};
        expect_equal_inside(from, to, options, is_float ? 0x1p-17 : 1);
    }
}

}  // namespace
}  // namespace pixmill::test
