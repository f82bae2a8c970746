#include "plan/lut.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "common/text.hpp"
#include "plan/stage.hpp"

namespace pixmill {
namespace {

// Video's black and its distance to white, among the 10-bit codes.
constexpr double kVideoBlack = 64.0 / 1023;
constexpr double kVideoSpan = 876.0 / 1023;

// So that no position overflows, and none is a denormal that shows.
constexpr double kNarrowestDomain = 1e-12;
constexpr double kWidestDomain = 1e12;

LutAxes make_axes(int size, int most, pixmill_lut_domain domain, bool video_input, std::string_view table) {
    if (size == 0) return {};
    if (size < 2 || size > most) refuse("the LUT's ", table, " size is ", size, ", but must be from 2 to ", most);
    const auto is_zero = [](float value) { return value == 0; };
    if (std::ranges::all_of(domain.low, is_zero) && std::ranges::all_of(domain.high, is_zero))
        std::ranges::fill(domain.high, 1.0F);
    if (const std::string fault = fault_of(domain); !fault.empty()) refuse("the LUT's ", table, " domain ", fault);
    LutAxes axes{size};
    for (int axis = 0; axis < 3; ++axis) {
        const double low = domain.low[axis];
        const double high = domain.high[axis];
        const double scale = (size - 1) / (high - low);
        axes.scale[axis] = static_cast<float>(scale * (video_input ? kVideoSpan : 1));
        axes.bias[axis] = static_cast<float>(scale * ((video_input ? kVideoBlack : 0) - low));
    }
    return axes;
}

template <class Store>
void read_rows(const float* rows, size_t count, bool video_output, std::string_view table, const Store& store) {
    if (count != 0 && rows == nullptr) refuse("the LUT's ", table, " rows are a null pointer");
    for (size_t at = 0; at < 3 * count; ++at) {
        if (!(std::abs(rows[at]) <= kLargestLutEntry))
            refuse("row ", at / 3, " of the LUT's ", table, " table holds ", rows[at], ", which is not within +-1e18");
        const auto value = static_cast<float>(video_output ? (rows[at] - kVideoBlack) / kVideoSpan : rows[at]);
        store(at / 3, at % 3, std::abs(value) < kFlushBelow ? 0.0F : value);
    }
}

double steepness_1d(const Lut& lut) {
    const size_t size = lut.axes_1d.size;
    double steepest = size == 0 ? 1 : 0;
    for (size_t at = 1; at < lut.values_1d.size(); ++at) {
        if (at % size == 0) continue;
        const double rise = std::abs(lut.values_1d[at] - lut.values_1d[at - 1]);
        steepest = std::max(steepest, rise * lut.axes_1d.scale[at / size]);
    }
    return steepest;
}

double steepness_3d(const Lut& lut) {
    const size_t size = lut.axes_3d.size;
    if (size == 0) return 1;
    std::array<double, 3> sums{};
    for (size_t axis = 0, step = 1; axis < 3; ++axis, step *= size) {
        std::array<float, 3> steepest{};
        for (size_t line = 0; line < lut.points_3d.size(); line += step * size) {
            for (size_t at = line + step; at < line + step * size; ++at) {
                for (int colour = 0; colour < 3; ++colour) {
                    const float rise = std::abs(lut.points_3d[at][colour] - lut.points_3d[at - step][colour]);
                    steepest[colour] = std::max(steepest[colour], rise);
                }
            }
        }
        for (int colour = 0; colour < 3; ++colour) sums[colour] += double{steepest[colour]} * lut.axes_3d.scale[axis];
    }
    return std::ranges::max(sums);
}

}  // namespace

std::string fault_of(const pixmill_lut_domain& domain) {
    for (int axis = 0; axis < 3; ++axis) {
        const float low = domain.low[axis];
        const float high = domain.high[axis];
        if (double{high} - low >= kNarrowestDomain && low >= -kWidestDomain && high <= kWidestDomain) continue;
        return concat("from ", low, " to ", high,
                      low >= high ? " is empty" : " must rise by at least 1e-12 within +-1e12");
    }
    return {};
}

Lut make_lut(const pixmill_lut_tables& tables, LutRanges ranges) {
    if (tables.size_1d == 0 && tables.size_3d == 0) refuse("the LUT has neither a 1D nor a 3D table");
    Lut lut;
    lut.axes_1d = make_axes(tables.size_1d, PIXMILL_MAX_LUT_1D, tables.domain_1d, ranges.video_input, "1D");
    lut.axes_3d = make_axes(tables.size_3d, PIXMILL_MAX_LUT_3D, tables.domain_3d,
                            ranges.video_input && tables.size_1d == 0, "3D");
    const size_t size = tables.size_1d;
    lut.values_1d.resize(3 * size);
    read_rows(tables.rows_1d, size, ranges.video_output && tables.size_3d == 0, "1D",
              [&](size_t row, size_t colour, float value) { lut.values_1d[colour * size + row] = value; });
    lut.points_3d.resize(size_t{1} * tables.size_3d * tables.size_3d * tables.size_3d);
    read_rows(tables.rows_3d, lut.points_3d.size(), ranges.video_output, "3D",
              [&](size_t row, size_t colour, float value) { lut.points_3d[row][colour] = value; });
    if (tables.size_3d == 0) {
        for (const float value : lut.values_1d) lut.largest = std::max<double>(lut.largest, std::abs(value));
    }
    for (const LutPoint& point : lut.points_3d) {
        for (const float value : point) lut.largest = std::max<double>(lut.largest, std::abs(value));
    }
    lut.steepness = steepness_1d(lut) * steepness_3d(lut);
    return lut;
}

}  // namespace pixmill
