// LUTs from Python's bytes.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cmath>

#include "interpreter.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::python {

struct Lut {
    using Domain = std::array<float, 6>;  // R, G, B of the low end, then of the high one.

    ColourLut tables;

    static Lut parse(const nanobind::bytes& text) {
        const std::string_view view(text.c_str(), text.size());
        const ReleasedGil released;
        return {parse_cube_lut(view)};
    }

    // The rows are floats, in the order of pixmill_lut_tables. A table that is absent has none.
    static Lut make(const nanobind::bytes& rows_1d, const nanobind::bytes& rows_3d, const Domain& domain_1d,
                    const Domain& domain_3d) {
        constexpr size_t kRowBytes = 3 * sizeof(float);
        const auto domain = [](const Domain& ends) {
            return pixmill_lut_domain{{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}};
        };
        const size_t points = rows_3d.size() / kRowBytes;
        const size_t size = std::lround(std::cbrt(points));
        if (size * size * size != points) throw nanobind::value_error("the 3D table is not a cube");
        auto given = PIXMILL_INIT(pixmill_lut_tables);
        given.rows_1d = static_cast<const float*>(rows_1d.data());
        given.rows_3d = static_cast<const float*>(rows_3d.data());
        given.size_1d = static_cast<int32_t>(rows_1d.size() / kRowBytes);
        given.size_3d = static_cast<int32_t>(size);
        given.domain_1d = domain(domain_1d);
        given.domain_3d = domain(domain_3d);
        const ReleasedGil released;
        return {make_colour_lut(given)};
    }
};

}  // namespace pixmill::python
