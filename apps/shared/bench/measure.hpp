// Runs cases, each beside a copy of the same bytes.
#pragma once

#include <functional>
#include <optional>

#include "bench/cases.hpp"
#include "bench/timing.hpp"

namespace pixmill::bench {

struct Settings {
    double seconds = 0;      // Per case.
    size_t rotation = 0;     // Bytes of sources, and as many of destinations; 0 is default_rotation().
    bool first_use = false;  // Compile nothing ahead, and time each case's first call.
};

// The description of a run that is printed with its results.
struct Conditions {
    std::string machine;
    std::string card;
    std::string method;
    std::optional<double> driver_start_ms{};
};

struct Result {
    Case job;
    Backend backend = Backend::automatic;  // The one that ran.
    std::string route;                     // How it ran, in the library's words.
    size_t bytes = 0;                      // Read and written by one call.
    Timing conversion;
    Timing copy;
    double create_ms = 0;
    std::optional<double> first_use_ms{};  // From before the converter is made until its first result is there.
    std::string mismatch{};                // Empty if the output was the reference's.

    [[nodiscard]] double times_copy() const { return conversion.ms / copy.ms; }
};

size_t rotation_bytes(const Platform& platform, const Settings& settings);

Conditions describe_conditions(const Platform& platform, const Settings& settings);

// Calls `on_result` as each case ends.
std::vector<Result> measure(Platform& platform, const std::vector<Case>& cases, const Settings& settings,
                            const std::function<void(const Result&)>& on_result = {});

}  // namespace pixmill::bench
