// Boxes that come with each call.
#include <limits>

#include "conversion/engines.hpp"
#include "conversion/model.hpp"

namespace pixmill::test {
namespace {

TEST(Reference, TakesBoxesWithinTheBoundOfTheModel) {
    for (int index = 0; index < quick_or_long(2000, 100000); ++index) {
        const BoxCase c = make_box_case(index, index % 16 == 5 ? CaseLimits{90, 60, 41} : CaseLimits{18, 12, 42});
        BoxFrames frames(c);
        if (const SourceBox& box = c.boxes[0]; index % 4 == 0 && box.frame >= 0 && box.frame < c.source_count) {
            Case one = c.each;
            one.source = frames.sources[box.frame].image();
            provoke_overshoot(one, frames.sources[box.frame], box);
        }
        make_converter(c, kReference).convert_boxes(frames.batch());
        ASSERT_EQ(departure_from_model(c, frames), "") << describe(c);
    }
}

TEST(Reference, TakesBoxesOfTheLongestFramesWithinTheBound) {
    constexpr float kMost = PIXMILL_MAX_SIDE;
    for (const ResizeFilter filter :
         {ResizeFilter::nearest, ResizeFilter::bilinear, ResizeFilter::bicubic, ResizeFilter::area}) {
        const BoxCase c{
            .each = plain_case({"grayf32le", PIXMILL_MAX_SIDE, 1}, {"grayf32le", 37, 1}, {.filter = filter}),
            .boxes = {{0, 0, kMost, 1, 0, 0},
                      {kMost - 9.3F, 0, kMost - 0.1F, 1, 0, 1},
                      {-PIXMILL_MAX_BOX_EDGE, 0, PIXMILL_MAX_BOX_EDGE, 1, 0, 0}}};
        EXPECT_EQ(departure_from_model(c, run(c, kReference)), "") << describe(c);
    }
}

class Boxes : public EngineTest {
protected:
    // One component of each box's result.
    static Samples results(const Image& from, const Samples& samples, const Image& to, const Options& options,
                           const std::vector<SourceBox>& boxes, int component = 0) {
        const BoxCase c{.each = plain_case(from, to, options), .boxes = boxes};
        BoxFrames frames(c);
        frames.sources[0].set_bytes(frame_of(from, samples).bytes());
        make_converter(c, GetParam()).convert_boxes(frames.batch());
        Samples all;
        for (size_t box = 0; box < boxes.size(); ++box) all.push_back(frames.destination(box).numbers(component));
        return all;
    }
};

TEST_P(Boxes, AreCutMirroredAndBorderedOneByOne) {
    constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
    const Options options{.filter = ResizeFilter::bilinear, .border = Colour{1, 1, 1}};
    const std::vector<SourceBox> boxes{{0, 0, 4, 1, 0, 0},    {0, 0, 4, 1, 0, 1}, {0.5, 0, 2.5, 1, 0, 0},
                                       {3, 0, 5, 1, 0, 0},    {2, 0, 2, 1, 0, 0}, {4, 0, 0, 1, 0, 0},
                                       {0, 0, kNan, 1, 0, 0}, {0, 0, 4, 1, 1, 0}};
    EXPECT_EQ(results({"gray", 4, 1}, {{0, 70, 140, 210}}, {"gray", 2, 1}, options, boxes),
              (Samples{{50, 160}, {160, 50}, {35, 105}, {210, 255}, {255, 255}, {255, 255}, {255, 255}, {255, 255}}));
}

// The last chroma row of an odd height has its site on the picture's edge.
TEST_P(Boxes, InsideTheirFrameHaveNoBorderInThePicture) {
    EXPECT_EQ(results({"yuv420p", 4, 4}, {{100}, {40}, {200}}, {"yuv420p", 3, 3, {}, {}, Siting::center}, {},
                      {{0, 0, 4, 4, 0, 0}}, 1),
              (Samples{{40, 40, 40, 40}}));
}

TEST_P(Boxes, GiveTheBytesOfTheReferenceAndReadOnlyTheirFrames) {
    for (int index = 0; index < quick_or_long(100, 4000); ++index) {
        BoxCase c = make_box_case(index, {50, 16, 43});
        const BoxFrames expected = run(c, kReference);
        c.each.source_placement.guard = index % 2 == 0 ? Guard::row_start : Guard::row_end;
        ASSERT_EQ(run(c, GetParam()).difference_from(expected), "") << describe(c);
    }
}

// A GPU takes boxes only from frames in its own memory, which tests/gpu and tests/vulkan give it.
INSTANTIATE_TEST_SUITE_P(On, Boxes, testing::ValuesIn(host_engines()),
                         [](const auto& instance) { return label(instance.param); });

}  // namespace
}  // namespace pixmill::test
