// Ranks the ways to read a dump. It looks at a fixed number of places, however long the file is.
#pragma once

#include "probe/dump.hpp"
#include "probe/reading.hpp"

namespace pixmill::probe {

struct Ranking {
    std::vector<Reading> readings;  // The likeliest first. Empty if nothing fits.
    std::string doubt;              // Why the first may be wrong, or empty.
    bool shows_picture = false;     // Otherwise the readings rest on the length and the hints alone.
};

Ranking rank_readings(Dump& dump, const Hints& hints);

}  // namespace pixmill::probe
