// Every 8-bit triple and every half float. The quick mode takes a sample of the triples.
#include <bit>
#include <cmath>

#include "conversion/engines.hpp"
#include "conversion/model.hpp"
#include "support/half.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

std::vector<double> counting(int count, int repeats = 1) {
    std::vector<double> all;
    for (int value = 0; value < count; ++value) all.insert(all.end(), repeats, value);
    return all;
}

// Each frame holds every pair of the first two components, with one value of the third.
void check_all_triples(Image from, const Image& to, const Options& options = {}) {
    const TestFrame shape({from.format, 1, 1});
    from.width = 256;
    from.height = 256 * shape.format().step_y();
    const Case c = plain_case(from, to, options);
    TestFrame source = frame_of(from, {counting(256), counting(256, 256 / shape.format().step_x())});
    const std::vector<Engine> engines = cpu_engines();
    for (int third = 0; third < 256; third += quick_or_long(85, 1)) {
        source.set_numbers(2, {static_cast<double>(third)});
        const TestFrame expected = convert_on(kReference, source, to, options);
        ASSERT_EQ(departure_from_model(c, source, expected), "") << describe(c) << ", third component " << third;
        for (const Engine& engine : engines) {
            ASSERT_EQ(convert_on(engine, source, to, options).difference_from(expected), "")
                << label(engine) << ", " << describe(c) << ", third component " << third;
        }
    }
}

TEST(AllTriples, ConvertWithinTheBoundInBothDirections) {
    for (const Matrix matrix : {Matrix::bt601, Matrix::bt709, Matrix::bt2020}) {
        for (const Range range : {Range::limited, Range::full}) {
            const Image yuv{"yuv444p", 0, 0, matrix, range};
            check_all_triples({"rgb24"}, yuv);
            check_all_triples(yuv, {"rgb24"});
        }
    }
}

TEST(AllTriples, ConvertWithinTheBoundToAndFrom420) {
    check_all_triples({"nv12"}, {"bgra"}, {.chroma_up = ChromaUp::nearest});
    check_all_triples({"bgra"}, {"nv12"});
}

class AllHalves : public EngineTest {
protected:
    static constexpr uint32_t kCount = 65536;

    // One in each sample of a 128x128 RGBA frame.
    template <class Visit>
    static void for_each_half(Visit visit) {
        for (uint32_t half = 0; half < kCount; ++half) {
            visit(half, static_cast<int>(half % 4), static_cast<int>(half / 4 % 128), static_cast<int>(half / 512));
        }
    }

    static TestFrame halves() {
        TestFrame frame({"rgbaf16le", 128, 128});
        for_each_half([&](uint32_t half, int component, int x, int y) { frame.set_bits(component, x, y, half); });
        return frame;
    }
};

TEST_P(AllHalves, AreReadAsTheModelSays) {
    const TestFrame source = halves();
    for (const char* to : {"gbrapf16le", "rgba64le", "rgba", "yuva444pf32le"}) {
        EXPECT_EQ(departure_from_model(plain_case(source.image(), {to}), source, convert(source, {to})), "") << to;
    }
}

TEST_P(AllHalves, WidenExactly) {
    const TestFrame wide = convert(halves(), {"rgbaf32le"});
    int wrong = 0;
    for_each_half([&](uint32_t half, int component, int x, int y) {
        const double value =
            std::isnan(half_value(half)) ? 0 : std::clamp(half_value(half), -kLargestHalf, kLargestHalf);
        wrong += wide.number(component, x, y) == value ? 0 : 1;
    });
    EXPECT_EQ(wrong, 0);
}

// Each half, the point midway to the next, and the floats on either side of that.
TEST_P(AllHalves, AreWrittenByRoundingToNearestEven) {
    for (const int floats_from_midway : {-0x1000, -1, 0, 1}) {
        TestFrame source({"rgbaf32le", 128, 128});
        for_each_half([&](uint32_t half, int component, int x, int y) {
            const bool finite = (half & 0x7FFFU) < 0x7BFF;
            const auto midway = static_cast<float>((half_value(half) + half_value(half + 1)) / 2);
            source.set_bits(component, x, y,
                            finite ? std::bit_cast<uint32_t>(midway) + floats_from_midway : 0x477FF000);
        });
        const TestFrame narrow = convert(source, {"rgbaf16le"});
        int wrong = 0;
        for_each_half([&](uint32_t /*half*/, int component, int x, int y) {
            wrong += narrow.number(component, x, y) == half_value(nearest_half(source.number(component, x, y))) ? 0 : 1;
        });
        EXPECT_EQ(wrong, 0) << floats_from_midway;
    }
}

PIXMILL_ON_EVERY_ENGINE(AllHalves);

}  // namespace
}  // namespace pixmill::test
