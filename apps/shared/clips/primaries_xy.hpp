// Primaries as the CIE coordinates that TIFF and EXR state.
#pragma once

#include <array>
#include <string>

#include "messages/notice.hpp"
#include "pixmill/types.hpp"

namespace pixmill::apps {

// x and y of red, green, blue and white.
using PrimariesXy = std::array<float, 8>;

PrimariesXy xy_of(ColourPrimaries primaries);

// Unspecified if pixmill has none that are close.
ColourPrimaries primaries_at(const PrimariesXy& xy);

// For a file of that name whose primaries are such.
Notice unknown_primaries(const std::string& name);

}  // namespace pixmill::apps
