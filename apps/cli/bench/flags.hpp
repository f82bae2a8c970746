// Flags that `pixmill bench` shares with the benchmark against other converters.
#pragma once

#include "args/command.hpp"
#include "bench/measure.hpp"

namespace pixmill::bench {

struct Slice {
    int part = 1;
    int parts = 1;
};

// --seconds and --rotate
cli::Flags timing_flags(Settings& settings, std::string_view default_seconds);

// --slice
cli::Flag slice_flag(Slice& slice);

}  // namespace pixmill::bench
