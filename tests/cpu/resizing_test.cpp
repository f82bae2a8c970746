// Every target writes the reference's bytes where the picture is resized, turned or placed, and for boxes.
#include "cpu/equality.hpp"
#include "support/box_cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

TEST(CpuResizing, SmallFrames) {
    check_cases(quick_or_long(kCoveringCases, 30000), [](int index) {
        return make_geometry_case(index, {70, 40, 21});
    });
}

TEST(CpuResizing, FramesOfSeveralStrips) {
    check_cases(quick_or_long(60, 4000), [](int index) { return make_geometry_case(index, {260, 170, 22}); });
}

TEST(CpuResizing, RowsBesideGuardPages) {
    check_cases(quick_or_long(150, 4000), [](int index) {
        return beside_guards(make_geometry_case(index, {260, 6, 23}),
                             index % 3 == 0 ? Guard::row_start : Guard::row_end);
    });
}

// The layouts that the kernels read as they are, one that they do not, and each method.
TEST(CpuResizing, EveryLayoutOfLanesInEveryTurn) {
    const std::array formats{"yuv420p",  "nv12",    "rgb24",  "bgra",     "p010le", "yuv422p10le",
                             "ayuv64le", "rgb48le", "p016le", "rgba64le", "v210",   "rgbaf32le"};
    const std::array sizes{std::pair{0, 0}, std::pair{75, 66}, std::pair{170, 151}};
    check_cases(static_cast<int>(formats.size() * sizes.size()) * 4, [&](int index) {
        const char* format = formats[index / 12];
        const auto [width, height] = sizes[index / 4 % 3];
        const Options options{.rotate = index % 4 * 90, .no_alpha_weighting = index % 8 < 6};
        return plain_case({format, 150, 132}, {format, width, height}, options);
    });
}

TEST(CpuResizing, NearestAndMirroredPixelsOfEverySize) {
    const std::array formats{"nv12", "rgb24", "bgra", "rgb48le", "rgbaf32le"};
    const std::array widths{7, 33, 60, 101, 200, 333};
    check_cases(static_cast<int>(formats.size() * widths.size()) * 2, [&](int index) {
        const char* format = formats[index / 12];
        const Options options{.mirror = index % 2 == 1, .filter = ResizeFilter::nearest};
        return beside_guards(plain_case({format, 200, 3}, {format, widths[index / 2 % 6], 4}, options),
                             index % 3 == 0 ? Guard::row_start : Guard::row_end);
    });
}

TEST(CpuResizing, HalvedBytes) {
    const std::array formats{"yuv420p", "nv12", "bgra"};
    const std::array filters{Options{.filter = ResizeFilter::area}, Options{.filter = ResizeFilter::bilinear},
                             Options{.filter = ResizeFilter::bilinear, .no_antialias = true}};
    check_cases(36, [&](int index) {
        const int variant = index / 9;
        Options options = filters[index % 3];
        options.no_alpha_weighting = true;
        options.flip = variant == 1;
        if (variant == 2) options.place = {3, 1, 150, 6};
        const char* from = formats[index / 3 % 3];
        const Image to{variant == 1 && index / 3 % 3 < 2 ? "nv21" : from, variant == 2 ? 160 : 150,
                       variant == 3   ? 12
                       : variant == 2 ? 8
                                      : 6};
        return beside_guards(plain_case({from, 300, 12}, to, options),
                             index % 2 == 0 ? Guard::row_start : Guard::row_end);
    });
}

TEST(CpuResizing, LargeReductionsThatSkipColumns) {
    const std::array formats{"yuv420p", "nv12", "rgb24", "bgra", "p010le"};
    const std::array widths{18, 44, 110};
    check_cases(static_cast<int>(formats.size() * widths.size()) * 4, [&](int index) {
        const char* format = formats[index / 12];
        const Options options{.mirror = index % 4 == 1,
                              .filter = index % 4 == 2 ? ResizeFilter::bicubic : ResizeFilter::bilinear,
                              .no_antialias = true,
                              .no_alpha_weighting = true};
        return beside_guards(
            plain_case({format, 486, 12}, {format, widths[index / 4 % 3], index % 4 == 3 ? 20 : 4}, options),
            index % 3 == 0 ? Guard::row_start : Guard::row_end);
    });
}

TEST(CpuResizing, BytesEnlargedWithSmallWeights) {
    const std::array filters{ResizeFilter::bilinear, ResizeFilter::bicubic};
    const std::array heights{12, 16, 32};
    check_cases(12, [&](int index) {
        const char* format = index < 6 ? "nv12" : "rgb24";
        return plain_case({format, 134, 8}, {format, 268, heights[index % 3]}, {.filter = filters[index / 3 % 2]});
    });
}

// Each count of taps, and more source rows than one BlockSum holds.
template <size_t kCount>
void check_blocks(const std::array<std::pair<const char*, const char*>, kCount>& pairs) {
    const std::array heights{10, 34, 54, 100};
    const std::array filters{ResizeFilter::bilinear, ResizeFilter::bicubic};
    check_cases(static_cast<int>(kCount) * 8, [&](int index) {
        const auto [from, to] = pairs[index / 8];
        const Options options{.flip = index % 3 == 1, .filter = filters[index % 2]};
        return beside_guards(plain_case({from, 138, 80}, {to, 26, heights[index / 2 % 4]}, options),
                             index % 5 < 2 ? Guard::row_start : Guard::row_end);
    });
}

TEST(CpuResizing, CodesSummedAsFloats) {
    check_blocks<3>({{{"yuv444p16le", "yuv444p16le"}, {"p016le", "p016le"}, {"nv12", "p016le"}}});
}

TEST(CpuResizing, BytesWeightedByAlpha) {
    check_blocks<4>({{{"bgra", "bgra"}, {"argb", "rgba64le"}, {"rgba", "yuva420p"}, {"vuya", "vuya"}}});
}

TEST(CpuResizing, RowsOfSeveralTilesAndMoreTapsThanOneBatch) {
    const std::vector<Case> cases{
        plain_case({"nv12", 9000, 4}, {"rgb24", 7001, 3}),
        plain_case({"bgra", 3000, 3}, {"uyvy422", 4100, 2}),
        plain_case({"yuva420p10le", 2500, 4}, {"yuva420p", 1100, 2}),
        plain_case({"gray", 70, 150}, {"gray", 69, 7}),
        plain_case({"uyvy422", 70, 300}, {"nv12", 60, 14}, {.interlaced = true}),
        plain_case({"gray", 9, 150}, {"gray16le", 8, 7}),
        plain_case({"gray16le", 70, 150}, {"gray16le", 69, 7}),
        plain_case({"grayf32le", 70, 300}, {"gray", 60, 5}),
        plain_case({"nv12", 4, 900}, {"rgb24", 4, 900}, {.rotate = 90}),
        plain_case({"rgba", 3000, 2}, {"rgba", 3, 500}),
        plain_case({"v210", 3000, 2}, {"nv12", 500, 4}, {.rotate = 90}),
    };
    check_cases(static_cast<int>(cases.size()), [&](int index) { return cases[index]; });
}

TEST(CpuResizing, Boxes) {
    for (int index = 0; index < quick_or_long(150, 10000); ++index) {
        const BoxCase c = make_box_case(index);
        const auto expected = run(c, {Backend::reference});
        for (const Device& target : cpu::targets()) {
            ASSERT_EQ(run(c, {Backend::cpu, target.name}).difference_from(expected), "")
                << describe(c) << " on " << target.name;
        }
    }
}

}  // namespace
}  // namespace pixmill::test
