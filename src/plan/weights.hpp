// Fills in the table of one axis. No weight depends on the platform's maths library.
#pragma once

#include "plan/resampling.hpp"

namespace pixmill {

// A filter with its defaults resolved: nearest, bilinear, cubic, lanczos or area.
struct FilterKernel {
    ResizeFilter filter = ResizeFilter::area;
    bool antialiases = false;

    // Whether taps beyond the window are left out. Otherwise its edges repeat.
    [[nodiscard]] bool drops_edges() const { return antialiases && filter.kind != ResizeFilter::area; }
};

// Throws Error for an unknown kind, or a B or C outside 0 to 1.
ResizeFilter resolve_filter(ResizeFilter given, ResizeFilter::Kind usual, std::string_view role);

// The cubic as factors of 1, x, x^2 and x^3, of which the second is 0. For t below 1, x is t. From 1 to 2 it is 2 - t,
// which keeps small weights accurate.
std::array<std::array<double, 4>, 2> cubic_pieces(const ResizeFilter& filter);

struct AxisRequest {
    FilterKernel kernel{};
    bool repeats = false;      // Each destination sample takes the source sample whose cell holds its first pixel.
    bool keeps_sites = false;  // The sites lie in the turned planes as AxisTable::from says, instead of turning.
    bool interlaced = false;
    SourceField field = SourceField::both;
};

// Whether the area filter, which the request must have, would only copy samples. The table has its axis and its grids.
bool sites_coincide(AxisTable table, const Geometry& geometry, const AxisRequest& request);

// The table has its axis and its grids. `first` and `end` are the destination samples to make.
void fill_table(AxisTable& table, const Geometry& geometry, const AxisRequest& request, int first, int end);

}  // namespace pixmill
