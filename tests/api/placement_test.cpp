// What a converter reports about its destination's size and shape, and about where the picture lands.
#include <gtest/gtest.h>

#include <cmath>

#include "common/text.hpp"
#include "support/box_cases.hpp"

namespace pixmill::test {
namespace {

const Image kFullHd{"nv12", 1920, 1080};

std::string text_of(const PixelRect& rect) { return concat(rect.x, ",", rect.y, ",", rect.width, "x", rect.height); }

std::string picture_of(const Image& from, const Image& to, const Options& options) {
    return text_of(Converter(from, to, options).placement().picture);
}

std::string shape_of(const Image& from, const Image& to, const Options& options = {}) {
    const Image made = Converter(from, to, options).destination();
    return concat(made.width, "x", made.height, " ", made.aspect.numerator, ":", made.aspect.denominator);
}

TEST(Placement, ContainIsALetterboxAndCoverACentredCrop) {
    const Options contain{.fit = Fit::contain};
    const Options cover{.fit = Fit::cover};
    EXPECT_EQ(picture_of(kFullHd, {"rgb24", 640, 640}, contain), "0,140,640x360");
    EXPECT_EQ(picture_of(kFullHd, {"rgb24", 256, 256}, cover), "-100,0,455x256");
    EXPECT_EQ(picture_of(kFullHd, {"rgb24", 640, 640}, {.rotate = 90, .fit = Fit::contain}), "140,0,360x640");
    // Lengths of 4.5 and 13.5 go to the even neighbour.
    EXPECT_EQ(picture_of(kFullHd, {"rgb24", 8, 9}, contain), "0,2,8x4");
    EXPECT_EQ(picture_of(kFullHd, {"rgb24", 24, 24}, contain), "0,5,24x14");
    EXPECT_EQ(picture_of(kFullHd, {"nv12", 24, 24}, contain), "0,4,24x14");
    EXPECT_EQ(picture_of(kFullHd, {"nv12", 24, 24}, {.interlaced = true, .fit = Fit::contain}), "0,4,24x12");
    EXPECT_EQ(picture_of({"gray", 5, 10}, {"v210", 48, 20}, {.fit = Fit::contain, .border = {}}), "18,0,12x20");
    EXPECT_EQ(picture_of({"gray", 1000, 1}, {"nv12", 8, 8}, contain), "0,2,8x2");
}

TEST(Placement, TellsTheWindowAndWhatIsVisible) {
    const Options options{.crop = {0.5, 2, 100, 50.25}, .place = {-116, -16, 455, 256}};
    const PicturePlacement placement = Converter(kFullHd, {"rgb24", 224, 300}, options).placement();
    EXPECT_EQ(text_of(placement.window), "0.5,2,100x50.25");
    EXPECT_EQ(text_of(placement.picture), "-116,-16,455x256");
    EXPECT_EQ(text_of(placement.visible), "0,0,224x240");
}

TEST(Shape, IsKeptByAMissingSideOrByThePixelAspect) {
    const Image wide_pal{.format = "uyvy422", .width = 720, .height = 576, .aspect = {64, 45}};
    EXPECT_EQ(shape_of(kFullHd, {"nv12"}, {.crop = {2, 2, 11, 7}, .rotate = 90}), "7x11 1:1");
    EXPECT_EQ(shape_of(kFullHd, {"nv12", 1280}), "1280x720 1:1");
    EXPECT_EQ(shape_of(kFullHd, {"nv12", 0, 480}), "854x480 1280:1281");
    EXPECT_EQ(shape_of(kFullHd, {"rgb24", 0, 480}), "853x480 2560:2559");
    EXPECT_EQ(shape_of({"nv12", 7, 5}, {"nv12", 7}), "7x5 1:1");
    EXPECT_EQ(shape_of(kFullHd, {"nv12", 1440, 1080}), "1440x1080 4:3");
    EXPECT_EQ(shape_of(wide_pal, {"nv12"}), "720x576 64:45");
    EXPECT_EQ(shape_of(wide_pal, {"nv12"}, {.rotate = 90}), "576x720 45:64");
    EXPECT_EQ(shape_of(wide_pal, {"nv12", 0, 576}), "1024x576 1:1");
    EXPECT_EQ(shape_of(kFullHd, {.format = "nv12", .height = 576, .aspect = {64, 45}}), "720x576 64:45");
    EXPECT_EQ(picture_of(wide_pal, {"nv12", 640, 480}, {.fit = Fit::contain}), "0,60,640x360");
}

TEST(Mapping, TakesPointsAndBoxesThroughATurn) {
    const PicturePlacement placement =
        Converter(kFullHd, {"rgb24", 640, 640}, {.rotate = 90, .fit = Fit::contain}).placement();
    std::array<float, 4> points{0, 0, 1920, 1080};
    placement.points_to_destination(points);
    EXPECT_EQ(points, (std::array<float, 4>{500, 0, 140, 640}));
    std::array<float, 4> box{30, 60, 300, 600};
    placement.boxes_to_destination(box);
    EXPECT_EQ(box, (std::array<float, 4>{300, 10, 480, 100}));
    placement.boxes_to_source(box);
    EXPECT_EQ(box, (std::array<float, 4>{30, 60, 300, 600}));
}

// With nearest, a pixel of the result holds the number of the source pixel that it came from.
void expect_pixels_where_mapped(const PicturePlacement& placement, const Image& source, const TestFrame& result) {
    const PixelRect& seen = placement.visible;
    for (int y = static_cast<int>(seen.y); y < seen.y + seen.height; ++y) {
        for (int x = static_cast<int>(seen.x); x < seen.x + seen.width; ++x) {
            std::array point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
            placement.points_to_source(point);
            if (point[0] < 0.01 || point[0] > source.width - 0.01 || point[1] < 0.01 || point[1] > source.height - 0.01)
                continue;
            const auto number = static_cast<int>(result.bits(0, x, y));
            const int row = number / source.width;
            ASSERT_NEAR(point[0], number % source.width + 0.5, 0.501);
            ASSERT_NEAR(point[1], row + 0.5, 0.501);
            if (placement.window.width < 1 || placement.window.height < 1) continue;  // Beyond a float's precision.
            placement.points_to_destination(point);
            ASSERT_NEAR(point[0], x + 0.5, 0.01);
            ASSERT_NEAR(point[1], y + 0.5, 0.01);
        }
    }
}

TEST(Mapping, AgreesWithThePixels) {
    for (int index = 0; index < 200; ++index) {
        const Case seeded = make_geometry_case(index, {24, 16, 61});
        const Options& given = seeded.options;
        const Image from{.format = "gray16le",
                         .width = seeded.source.width,
                         .height = seeded.source.height,
                         .aspect = seeded.source.aspect};
        const Image to{"gray16le", seeded.destination.width, seeded.destination.height};
        BoxCase c{plain_case(from, to,
                             {.flip = given.flip,
                              .mirror = given.mirror,
                              .rotate = given.rotate,
                              .filter = ResizeFilter::nearest,
                              .fit = given.fit,
                              .place = given.place})};
        const PixelRect crop =
            given.crop.width != 0 ? given.crop : PixelRect{-1, 0, from.width + 1.5, 1.0 * from.height};
        c.boxes = {{static_cast<float>(crop.x), static_cast<float>(crop.y),
                    static_cast<float>(crop.x + crop.width + 0.01), static_cast<float>(crop.y + crop.height + 0.01), 0,
                    index % 2}};
        SCOPED_TRACE(describe(c));
        BoxFrames frames(c);
        TestFrame& source = frames.sources[0];
        for (int at = 0; at < from.width * from.height; ++at) source.set_bits(0, at % from.width, at / from.width, at);
        const Converter for_boxes = make_converter(c, {});
        for_boxes.convert_boxes(frames.batch());
        expect_pixels_where_mapped(for_boxes.placement(c.boxes[0]), from, frames.destination(0));

        c.each.options.crop = given.crop;
        const Converter converter = make_converter(c.each, {});
        const TestFrame result(to);
        converter(source.frame(), result.frame());
        expect_pixels_where_mapped(converter.placement(), from, result);
    }
}

}  // namespace
}  // namespace pixmill::test
