// Small pictures of several readings side by side, so that the eye can choose.
#pragma once

#include "probe/dump.hpp"
#include "probe/reading.hpp"

namespace pixmill::probe {

struct ContactSheet {
    Image image;
    std::vector<std::byte> pixels;
};

// Each reading's first frame under its rank, format and size. A reading whose colours could be swapped is shown both
// ways.
ContactSheet draw_contact_sheet(Dump& dump, const std::vector<Reading>& readings);

}  // namespace pixmill::probe
