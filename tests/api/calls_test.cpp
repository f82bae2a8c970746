// What the calls that succeed report, and how structs of other releases cross the interface.
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "api/guard.hpp"
#include "common/text.hpp"
#include "support/test_frame.hpp"

namespace pixmill::test {
namespace {

// A struct as a later release might have it.
template <class Struct>
struct Grown {
    Struct known;
    int64_t added = 0;

    explicit Grown(const Struct& value = {}) : known(value) { known.struct_size = sizeof(Grown); }
};

TEST(Structs, ALargerInputIsAcceptedUnlessItSetsAnUnknownField) {
    const Image nv12{"nv12", 2, 2};
    Grown<pixmill_image> image(detail::to_c(nv12));
    Grown<pixmill_options> options;
    const auto create = [&] {
        pixmill_converter* converter = nullptr;
        const pixmill_status status = pixmill_converter_create(&image.known, &image.known, &options.known, &converter);
        pixmill_converter_destroy(converter);
        return status;
    };
    EXPECT_EQ(create(), PIXMILL_OK);
    options.added = 1;
    EXPECT_EQ(create(), PIXMILL_ERROR_UNSUPPORTED);
    EXPECT_NE(std::string(pixmill_last_error()).find("does not know"), std::string::npos);
}

TEST(Structs, ALargerResultKeepsItsSizeAndGetsZeroInUnknownFields) {
    Grown<pixmill_format_info> info;
    info.added = -1;
    ASSERT_EQ(pixmill_format_describe("nv12", &info.known), PIXMILL_OK);
    EXPECT_EQ(info.known.struct_size, sizeof(info));
    EXPECT_EQ(info.known.planes, 2);
    EXPECT_EQ(info.added, 0);
}

TEST(Structs, AnArrayStepsByItsFirstElementsSize) {
    const std::array<Grown<pixmill_frame>, 3> frames{Grown<pixmill_frame>(), Grown<pixmill_frame>(),
                                                     Grown<pixmill_frame>()};
    EXPECT_EQ(api::element(&frames[0].known, 2, "frame"), &frames[2].known);
}

// Programs built against this release hand over these sizes for good.
TEST(Structs, AreAcceptedFromTheirReleasedSizes) {
    if (sizeof(void*) != 8) GTEST_SKIP() << "the sizes are those of 64-bit machines";
    using api::kFirstSize;
    EXPECT_EQ((std::array{kFirstSize<pixmill_image>, kFirstSize<pixmill_format_info>, kFirstSize<pixmill_frame>,
                          kFirstSize<pixmill_layout>, kFirstSize<pixmill_crop>, kFirstSize<pixmill_device_info>,
                          kFirstSize<pixmill_options>, kFirstSize<pixmill_converter_info>}),
              (std::array<size_t, 8>{40, 120, 80, 136, 32, 40, 88, 64}));
}

TEST(Structs, NothingBeyondAnOlderCallersSizeIsRead) {
    const Image nv12{.format = "nv12", .width = 2, .height = 2, .aspect = {-1, -1}};
    const Options impossible{.crop = {9, 9, 9, 9}, .rotate = 1};
    pixmill_image image = detail::to_c(nv12);
    pixmill_options options = detail::to_c(impossible);
    image.struct_size = api::kFirstSize<pixmill_image>;
    options.struct_size = api::kFirstSize<pixmill_options>;
    pixmill_converter* converter = nullptr;
    EXPECT_EQ(pixmill_converter_create(&image, &image, &options, &converter), PIXMILL_OK) << pixmill_last_error();
    pixmill_converter_destroy(converter);
}

TEST(Errors, BelongToTheThreadThatMadeThem) {
    EXPECT_THROW(format_info("first"), Error);
    std::string elsewhere = "unread";
    std::thread([&] {
        elsewhere = pixmill_last_error();
        EXPECT_THROW(format_info("second"), Error);
    }).join();
    EXPECT_EQ(elsewhere, "");
    format_info("nv12");
    EXPECT_NE(std::string(pixmill_last_error()).find("first"), std::string::npos);
}

TEST(Layout, GivesRowsStridesAndOffsets) {
    const Layout nv12 = layout({"nv12", 7, 3}, {16});
    EXPECT_TRUE(std::ranges::equal(nv12.row_bytes, Strides{7, 8}));
    EXPECT_TRUE(std::ranges::equal(nv12.strides, Strides{16, 8}));
    EXPECT_TRUE(std::ranges::equal(nv12.offsets, Strides{0, 48}));
    EXPECT_TRUE(std::ranges::equal(nv12.rows, Strides{3, 2}));
    EXPECT_EQ(nv12.frame_bytes, 64);
    EXPECT_EQ(layout({"v210", 1280, 1}).strides[0], 3456);
    EXPECT_EQ(layout({"r12l", 1282, 1}).strides[0], 5796);
    EXPECT_EQ(layout({"r210", 7, 1}).strides[0], 256);
    EXPECT_EQ(layout({"r210", 7, 1}).row_bytes[0], 28);
    EXPECT_EQ(layout({"rgbaf32le", 65535, 65535}).frame_bytes, int64_t{65535} * 65535 * 16);
}

std::string tags(const Image& image) { return concat(image.matrix, " ", image.range, " ", image.siting); }

TEST(Defaults, ComeFromTheNameThenTheSourceAndNeverFromTheSize) {
    const auto destination = [](const Image& from, const char* to) {
        return tags(Converter(from, {to}).destination());
    };
    EXPECT_EQ(tags(Converter({"nv12", 720, 480}, {"bgra"}).source()), "bt709 limited left");
    EXPECT_EQ(tags(Converter({"420f", 2, 2, Matrix::fcc, Range::limited}, {"bgra"}).source()), "fcc limited left");
    const Image tagged{"yuv420p", 2, 2, Matrix::bt2020, Range::full, Siting::topleft};
    EXPECT_EQ(destination(tagged, "p010"), "bt2020 full topleft");
    EXPECT_EQ(destination(tagged, "V210_422_10u_601"), "bt601 limited topleft");
    EXPECT_EQ(destination(tagged, "vuya_4444_8u"), "bt601 limited default");
    EXPECT_EQ(destination(tagged, "r210"), "default limited default");
    EXPECT_EQ(destination(tagged, "gray"), "bt2020 full default");
    EXPECT_EQ(destination({"vuya_4444_32f", 2, 2, {}, Range::full}, "nv12"), "bt601 limited left");
    EXPECT_EQ(destination({"rgb24", 2, 2, Matrix::bt601, Range::full, Siting::center}, "nv12"), "bt709 limited left");
    EXPECT_EQ(destination({"yuv444p", 2, 2, Matrix::identity}, "nv24"), "identity limited default");
    EXPECT_EQ(destination({"yuv444p", 2, 2, Matrix::identity}, "nv12"), "bt709 limited left");
}

TEST(Info, NamesTheDefaultsThatMattered) {
    const auto assumed = [](const Image& from, const char* to) { return Converter(from, {to}).info().source_assumed; };
    EXPECT_EQ(assumed({"nv12", 4, 4}, "bgra"), PIXMILL_TAG_MATRIX | PIXMILL_TAG_RANGE | PIXMILL_TAG_SITING);
    EXPECT_EQ(assumed({"420f", 4, 4, Matrix::bt601}, "bgra"), PIXMILL_TAG_SITING);
    EXPECT_EQ(assumed({"nv12", 4, 4}, "yuv420p"), 0);
    const auto for_border = [](const Colour& colour) {
        const Options options{.border = colour, .place = {0, 0, 4, 4}};
        return Converter({"nv12", 4, 4}, {"nv12", 8, 4}, options).info().destination_assumed;
    };
    EXPECT_EQ(for_border({0.5, 0.5, 0.5}), PIXMILL_TAG_RANGE);
    EXPECT_EQ(for_border({1, 0, 0}), PIXMILL_TAG_MATRIX | PIXMILL_TAG_RANGE);
}

TEST(Info, SaysWhetherSamplesOnlyMoveAndWhetherInPlaceWorks) {
    const auto flags = [](const char* from, const char* to, const Options& options = {}) {
        const ConverterInfo info = Converter({from, 8, 4}, {to}, options).info();
        return concat(info.repack != 0 ? "repack" : "arithmetic", info.in_place != 0 ? " in place" : "");
    };
    EXPECT_EQ(flags("uyvy422", "yuyv422"), "repack in place");
    EXPECT_EQ(flags("r12l", "rgb12msble"), "repack");
    EXPECT_EQ(flags("bgra", "vuya"), "arithmetic in place");
    EXPECT_EQ(flags("bgra", "bgra_4444_8u"), "repack");
    EXPECT_EQ(flags("bgra", "bgra_4444_8u", {.flip = true}), "repack in place");
}

TEST(Overlap, TwoCropsOrFieldsOfOneFrameAreApart) {
    TestFrame frame({"gray", 4, 2});
    frame.set_numbers(0, {1, 2, 3, 4, 5, 6, 7, 8});
    const auto half = [&](int x) { return crop(frame.image(), frame.frame(), {x, 0, 2, 2}); };
    Converter({"gray", 2, 2}, {"gray"})(half(0), half(2));
    EXPECT_EQ(frame.bytes(), (std::vector<uint8_t>{1, 2, 1, 2, 5, 6, 5, 6}));
    const auto field = [&](int first) { return Frame({&frame.row(0, 0)[2 * first]}, {4}); };
    Converter({"gray", 2, 2}, {"gray"}, {.flip = true})(field(1), field(0));
    EXPECT_EQ(frame.bytes(), (std::vector<uint8_t>{5, 6, 1, 2, 1, 2, 5, 6}));
}

TEST(Spans, ConvertWholeFramesAndRefuseShortBuffers) {
    const Converter converter({"rgb24", 1, 1}, {"bgra"});
    const std::array<uint8_t, 3> rgb{1, 2, 3};
    std::array<uint8_t, 4> bgra{};
    EXPECT_THROW(converter(std::as_bytes(std::span(rgb)), std::as_writable_bytes(std::span(bgra).first(3))), Error);
    EXPECT_EQ(bgra, (std::array<uint8_t, 4>{}));
    converter(std::as_bytes(std::span(rgb)), std::as_writable_bytes(std::span(bgra)));
    EXPECT_EQ(bgra, (std::array<uint8_t, 4>{3, 2, 1, 255}));
}

}  // namespace
}  // namespace pixmill::test
