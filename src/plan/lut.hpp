// A colour lookup table, checked and ready for the back ends.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pixmill/lut.h"

namespace pixmill {

// No sum of such entries overflows.
constexpr double kLargestLutEntry = 1e18;

// An input v lies at v * scale + bias among a table's points, limited to 0..size - 1. Its cell is the whole part of
// that, but at most size - 2.
struct LutAxes {
    int size = 0;  // 0 where there is no such table.
    std::array<float, 3> scale{};
    std::array<float, 3> bias{};
};

// R, G, B and a 0, so that one access loads it.
struct alignas(16) LutPoint : std::array<float, 4> {};

struct Lut {
    LutAxes axes_1d;
    LutAxes axes_3d;
    std::vector<float> values_1d;     // All of R's, then G's and B's.
    std::vector<LutPoint> points_3d;  // Red changes fastest.
    double largest = 0;               // Of the last table's magnitudes.
    double steepness = 1;             // The most that a result moves, when every input moves by 1.
};

// Whether the first table's input and the last one's output have video's range of codes.
struct LutRanges {
    bool video_input = false;
    bool video_output = false;
};

// Why a domain cannot be used, or else empty.
std::string fault_of(const pixmill_lut_domain& domain);

// Each throws Error where its input is refused.
Lut make_lut(const pixmill_lut_tables& tables, LutRanges ranges = {});
Lut parse_cube(std::string_view text);

}  // namespace pixmill

struct pixmill_lut {
    std::shared_ptr<const pixmill::Lut> tables;
};
