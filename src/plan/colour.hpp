// Colour in real numbers: matrices, and how values become codes.
#pragma once

#include <array>

#include "plan/plan.hpp"

namespace pixmill {

// Rows are destination components and columns source components.
using Mix = std::array<std::array<double, 3>, 3>;

// An entry that is a whole number but for rounding is made exactly so.
Mix product(const Mix& second, const Mix& first);
std::array<double, 3> product(const Mix& mix, const std::array<double, 3>& values);

// A source with no format counts as RGB. Entries that are 0 or 1 in real arithmetic are exactly so.
Mix colour_mix(const Side& source, const Side& destination);

// code = scale * value + zero. Floats hold the value itself.
struct Coding {
    double scale = 1;
    double zero = 0;
};

Coding coding(const Side& side, int component);

struct Bounds {
    double low = 0;
    double high = 0;
};

// The codes that a component may take under a clip. Infinite for unclipped floats.
Bounds code_bounds(const Side& side, int component, Clip clip);

}  // namespace pixmill
