// Flags that `pixmill bench` shares with the benchmark against other converters.
#pragma once

#include "bench/measure.hpp"
#include "flags/command.hpp"

namespace pixmill::bench {

struct Slice {
    int part = 1;
    int parts = 1;
};

// --seconds and --rotate
apps::Flags timing_flags(Settings& settings, std::string_view default_seconds);

// --slice
apps::Flag slice_flag(Slice& slice);

}  // namespace pixmill::bench
