// An impossible geometry or batch of boxes is refused with its cause.
#include "api/refusals.hpp"
#include "support/box_cases.hpp"

namespace pixmill::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

const Image kSource{"nv12", 16, 12};
const Image kSmaller{"nv12", 8, 8};

void expect_refused(const Options& options, Words words, const Image& to = kSmaller, const Image& from = kSource) {
    expect_thrown([&] { const Converter converter(from, to, options); }, words);
}

TEST(Geometry, ACropLiesInsideTheSource) {
    expect_refused({.crop = {1, 0, 16, 12}}, {"crop 1,0,16x12", "within", "16x12"});
    expect_refused({.crop = {0, -0.001, 4, 4}}, {"crop", "within"});
    expect_refused({.crop = {2, 2, 0, 4}}, {"crop", "empty"});
    expect_refused({.crop = {8, 8, 4, -4}}, {"crop", "empty"});
    expect_refused({.crop = {2, 2, 1e-6, 4}}, {"crop", "empty"});
    for (const double bad : {kNan, kInfinity, -kInfinity, 1e300}) {
        expect_refused({.crop = {bad, 0, 4, 4}}, {"crop", "within"});
        expect_refused({.crop = {0, 0, 4, std::abs(bad)}}, {"crop", "within"});
    }
    expect_refused({.crop = {0, 0, 4.5, 4}}, {"crop", "fractional", "destination"}, {"nv12"});
}

TEST(Geometry, APlaceIsInWholePixelsAndMeetsTheDestination) {
    expect_refused({.place = {0.5, 0, 4, 4}}, {"place 0.5,0,4x4", "whole pixels"});
    expect_refused({.place = {2, 2, 0, 4}}, {"place", "empty"});
    expect_refused({.place = {8, 0, 4, 4}}, {"place", "outside", "8x8"});
    expect_refused({.place = {0, -4, 4, 4}}, {"place", "outside"});
    expect_refused({.fit = Fit::contain, .place = {0, 0, 100, 6}}, {"place", "none of the picture"});
    for (const double bad : {kNan, kInfinity, 1e8}) expect_refused({.place = {0, 0, bad, 4}}, {"place", "16777216"});
    expect_refused({.fit = Fit::cover}, {"cover", "16777216"}, {"gray", 1, 65535}, {"gray", 65535, 1});
}

TEST(Geometry, ASideThatKeepsTheShapeHasTheUsualLimit) {
    expect_refused({}, {"destination width", "65535"}, {"gray", 0, 2}, {"gray", 65535, 1});
}

TEST(Geometry, WithNoBorderThePictureEndsOnWholeBlocks) {
    expect_refused({.border = {}, .place = {1, 0, 4, 4}}, {"no border", "column 1", "chroma sample", "multiples of 2"});
    expect_refused({.border = {}, .place = {0, 0, 4, 3}}, {"no border", "row 3", "chroma sample"});
    expect_refused({.border = {}, .place = {0, 0, 4, 3}}, {"column 4", "block", "multiples of 6"}, {"v210", 12, 4});
    EXPECT_NO_THROW(Converter(kSource, {"v210", 8, 4}, {.border = {}, .place = {6, 1, 9, 2}}));
}

TEST(Geometry, FieldsAreNeitherSplitNorSwappedNorTurned) {
    expect_refused({.interlaced = true, .rotate = 90}, {"quarter turn", "interlaced"});
    expect_refused({.interlaced = true, .crop = {0, 2, 4, 4}}, {"crop", "row 2", "multiples of 4"});
    expect_refused({.interlaced = true, .crop = {0, 0, 4, 2.5}}, {"crop", "row 2.5"}, kSmaller, {"uyvy422", 16, 12});
    expect_refused({.interlaced = true, .place = {0, 2, 4, 4}}, {"place", "row 2", "multiples of 4"});
    expect_refused({.interlaced = true, .place = {0, 1, 4, 4}}, {"place", "multiples of 2"}, {"rgb24", 8, 8});
    expect_thrown(
        [] {
            const Converter converter({"yuv410p", 8, 8}, kSmaller, {.field = SourceField::top});
        },
        {"yuv410p", "fields"}, kUnsupported);
}

TEST(Geometry, ValuesAreCheckedEvenWhereTheyWouldNotAct) {
    for (const Image& to : {kSmaller, kSource}) {
        expect_refused({.rotate = 45}, {"45", "multiple of 90"}, to);
        expect_refused({.filter = {0, 1.5}}, {"filter", "1.5", "0 to 1"}, to);
        expect_refused({.chroma_filter = {static_cast<float>(kNan), 0}}, {"chroma filter", "0 to 1"}, to);
        expect_refused({.chroma_up = ChromaUp::nearest, .chroma_filter = ResizeFilter::lanczos},
                       {"chroma filter", "nearest"}, to);
        expect_refused({.border = Colour{0, static_cast<float>(kNan), 0}}, {"border", "nan"}, to);
    }
    expect_not_created([](Creation& c) { c.from.aspect = {4, 0}; }, kInvalid, {"source", "aspect", "4:0"});
    expect_not_created([](Creation& c) { c.to.aspect = {-4, 3}; }, kInvalid, {"destination", "aspect", "-4:3"});
    for (const int32_t bad : {-1, 99}) {
        expect_not_created([=](Creation& c) { c.options.field = bad; }, kInvalid, {"field"});
        expect_not_created([=](Creation& c) { c.options.fit = bad; }, kInvalid, {"fit"});
        expect_not_created([=](Creation& c) { c.options.filter.kind = bad; }, kInvalid, {"filter"});
        expect_not_created([=](Creation& c) { c.options.chroma_filter.kind = bad; }, kInvalid, {"filter"});
        expect_not_created([=](Creation& c) { c.options.border.kind = bad; }, kInvalid, {"border"});
    }
}

TEST(Geometry, InPlaceIsRefusedWhereASampleWouldMove) {
    TestFrame frame(kSource);
    frame.randomise(1);
    const std::vector<uint8_t> before = frame.bytes();
    const auto in_place = [&](const Options& options) {
        const Frame both = frame.frame();
        return pixmill_convert(Converter(kSource, kSource, options).get(), &both, &both);
    };
    expect_refusal(in_place({.mirror = true}), kInvalid, {"in place", "turned"});
    expect_refusal(in_place({.crop = {0, 0, 8, 8}}), kInvalid, {"in place", "resized"});
    expect_refusal(in_place({.crop = {0, 0, 8, 8}, .border = {}, .place = {2, 0, 8, 8}}), kInvalid, {"in place"});
    EXPECT_EQ(in_place({.chroma_filter = ResizeFilter::lanczos}), PIXMILL_OK) << pixmill_last_error();
    EXPECT_EQ(frame.bytes(), before);
}

TEST(BoxConverters, RefuseWhatBoxesCannotDo) {
    const auto create = [](const Options& options, const Image& to = kSmaller) {
        return [=] { Converter::for_boxes(kSource, to, options); };
    };
    expect_thrown(create({.filter = ResizeFilter::lanczos}), {"boxes", "lanczos"}, kUnsupported);
    expect_thrown(create({.interlaced = true}), {"boxes", "fields"}, kUnsupported);
    expect_thrown(create({.field = SourceField::top}), {"boxes", "fields"}, kUnsupported);
    expect_thrown(create({.border = {}}), {"boxes", "no border"}, kUnsupported);
    expect_thrown(create({.crop = {0, 0, 4, 4}}), {"box", "crop"});
    expect_thrown(create({.crop = {1, 1, 0, 0}}), {"box", "crop"});
    expect_thrown(create({}, {"nv12"}), {"destination width"});
}

class Batches : public testing::Test {
protected:
    void TearDown() override { EXPECT_EQ(frames.difference_from(BoxFrames(boxes)), ""); }

    void expect_not_run(const std::function<void(pixmill_box_batch&)>& spoil, Words words) {
        const BoxBatch batch = frames.batch();
        pixmill_box_batch spoiled = detail::to_c(batch);
        spoil(spoiled);
        expect_refusal(pixmill_convert_boxes(converter.get(), &spoiled), kInvalid, words);
    }

    const BoxCase boxes{
        .each = plain_case(kSource, kSmaller), .source_count = 2, .boxes = {{0, 0, 4, 4, 0, 0}, {1, 1, 5, 5, 1, 0}}};
    BoxFrames frames{boxes};
    const Converter converter = make_converter(boxes, {Backend::cpu});
};

TEST_F(Batches, NeedTheirArguments) {
    expect_refusal(pixmill_convert_boxes(converter.get(), nullptr), kInvalid, {"batch", "null"});
    expect_not_run([](auto& batch) { batch.struct_size = 8; }, {"struct_size"});
    expect_not_run([](auto& batch) { batch.reserved = 1; }, {"reserved"});
    expect_not_run([](auto& batch) { batch.boxes = nullptr; }, {"boxes", "null"});
    expect_not_run([](auto& batch) { batch.sources = nullptr; }, {"source", "null"});
    expect_not_run([](auto& batch) { batch.destination = nullptr; }, {"destination", "null"});
    expect_not_run([](auto& batch) { batch.box_count = SIZE_MAX; }, {"boxes", "limit"});
    expect_not_run([](auto& batch) { batch.box_memory = 99; }, {"pixmill_memory"});
    expect_not_run([](auto& batch) { batch.box_memory = PIXMILL_MEMORY_CUDA; }, {"boxes", "cuda", "host"});
    const std::array<SourceSize, 2> sizes{{{16, 12}, {16, 0}}};
    expect_not_run([&](auto& batch) { batch.sizes = sizes.data(); }, {"frame 1", "height"});
    const std::array<SourceSize, 2> too_wide{{{16, 12}, {17, 12}}};
    expect_not_run([&](auto& batch) { batch.sizes = too_wide.data(); }, {"frame 1", "stride"});
    expect_thrown([&] { Converter::for_boxes({"nv12"}, kSmaller).convert_boxes(frames.batch()); }, {"sizes"});
}

TEST_F(Batches, MustNotOverlap) {
    expect_not_run([](auto& batch) { batch.destination_step = 7; }, {"destinations 0 and 1", "overlap"});
    expect_not_run([](auto& batch) { batch.destination_step = INT64_MIN; }, {"step", "limit"});
    const Frame source = frames.sources[1].frame();
    expect_not_run(
        [&](auto& batch) {
            batch.destination = &source;
            batch.box_count = 1;
        },
        {"source 1", "destination 0", "overlap"});
}

TEST_F(Batches, AndFramesEachNeedTheirOwnKindOfConverter) {
    const Converter for_frames(kSource, kSmaller);
    expect_thrown([&] { for_frames.convert_boxes(frames.batch()); }, {"not made for boxes"});
    expect_thrown([&] { converter(frames.sources[0].frame(), frames.batch().destination); }, {"made for boxes"});
    expect_thrown([&] { (void)for_frames.placement(boxes.boxes[0]); }, {"box", "null"});
    expect_thrown([&] { (void)converter.placement(); }, {"box", "null"});
    expect_thrown([&] { (void)converter.placement(SourceBox{}); }, {"box", "empty"});
    expect_thrown([&] { (void)Converter::filler(kSmaller, {}).placement(); }, {"fill"});
}

TEST_F(Batches, MayBeEmpty) {
    const auto nothing = PIXMILL_INIT(pixmill_box_batch);
    EXPECT_EQ(pixmill_convert_boxes(converter.get(), &nothing), PIXMILL_OK) << pixmill_last_error();
}

TEST(Mapping, NeedsItsArguments) {
    const PicturePlacement placement = Converter(kSource, kSmaller).placement();
    std::array<float, 3> numbers{};
    expect_refusal(pixmill_map_points(nullptr, PIXMILL_TO_SOURCE, numbers.data(), 1), kInvalid, {"placement", "null"});
    expect_refusal(pixmill_map_points(&placement, 2, numbers.data(), 1), kInvalid, {"pixmill_direction"});
    expect_refusal(pixmill_map_boxes(&placement, PIXMILL_TO_SOURCE, nullptr, 1), kInvalid, {"null"});
    EXPECT_EQ(pixmill_map_boxes(&placement, PIXMILL_TO_SOURCE, nullptr, 0), PIXMILL_OK);
    EXPECT_THROW(placement.points_to_source(numbers), Error);
}

}  // namespace
}  // namespace pixmill::test
