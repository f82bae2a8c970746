// The C++ layer takes frames in standard containers.
#include <gtest/gtest.h>

#include <list>

#include "pixmill/pixmill.hpp"

namespace pixmill::test {
namespace {

template <class Source, class Destination>
constexpr bool kConverts = std::is_invocable_v<const Converter&, Source, Destination>;

static_assert(!kConverts<std::vector<float>&, const std::vector<uint16_t>&>);
static_assert(!kConverts<std::vector<float>&, std::span<const uint16_t>>);
static_assert(!kConverts<std::vector<Frame>&, std::vector<Frame>&>);
static_assert(!kConverts<std::vector<std::vector<float>>&, std::vector<uint16_t>&>);
static_assert(!kConverts<std::list<float>&, std::vector<uint16_t>&>);

TEST(Containers, AnyElementTypeHoldsAFrame) {
    const Converter convert({.format = "vuya_4444_32f_709", .width = 2, .height = 2}, {.format = "yuv420p10le"});
    const std::vector<uint16_t> white{940, 940, 940, 940, 512, 512};
    const std::vector<std::array<float, 4>> pixels(4, {0, 0, 1, 1});
    const auto floats = std::to_array<float>({0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1});
    std::array<std::vector<uint16_t>, 5> results;
    results.fill(std::vector<uint16_t>(6));
    convert(pixels, results[0]);
    convert(floats, std::span(results[1]));
    convert(std::as_bytes(std::span(floats)), results[2]);
    convert(wrap(convert.source(), floats.data()), results[3]);
    convert(pixels, wrap(convert.destination(), results[4].data()));
    for (const auto& result : results) EXPECT_EQ(result, white);
}

TEST(Containers, OneThatIsTooShortIsRefused) {
    const Converter convert({"gray", 4, 2}, {"gray16le"});
    const std::vector<uint8_t> source(8);
    std::vector<uint16_t> destination(7);
    try {
        convert(source, destination);
        FAIL() << "nothing was refused";
    } catch (const Error& error) {
        EXPECT_STREQ(error.what(), "a frame of gray16le takes 16 bytes, but the buffer has 14");
    }
}

TEST(Containers, AStrideOfZeroIsThePlanesOwnWhateverThePlanesBeforeIt) {
    const Layout padded = layout({"yuv420p", 1920, 1080}, {2048});
    EXPECT_EQ(std::to_array(padded.strides), (Strides{2048, 960, 960}));
}

}  // namespace
}  // namespace pixmill::test
