// The ways from one host frame to another, timed side by side: the bus, a blocking design, CUDA, the CPU and auto.
#pragma once

#include "bench/measure.hpp"

namespace pixmill::bench {

// Runs the model's pair and size, or by default an exporter's pair at sizes from 320x240 to 7680x4320, and prints a
// table or JSON. Fails without CUDA, and if a route's bytes differ from the CPU back end's.
void report_routes(const Case& model, const Settings& settings, bool json);

}  // namespace pixmill::bench
