// A converter's timings, budget and log. Safe from many threads at once.
#pragma once

#include <mutex>
#include <string>

#include "backends/backend.hpp"
#include "common/fork.hpp"
#include "pixmill/stream.h"

namespace pixmill::engine {

// Such as "0.725 ms".
std::string in_ms(double ms);

class Monitor {
public:
    explicit Monitor(const Options& options) : options_(options) {}

    [[nodiscard]] bool times_stages() const { return options_.timings; }
    [[nodiscard]] bool times_frames() const { return options_.timings || options_.budget_ms > 0; }

    // `total_ms` leaves out the waiting.
    void record(const backends::Provider& provider, const backends::StageTimes& times, double total_ms);

    void warn(const char* message) const;

    // With only the counts and times set.
    [[nodiscard]] pixmill_stats totals() const;

private:
    const Options& options_;
    std::mutex& mutex_ = fork_safe_mutex();
    pixmill_stats totals_{};
};

}  // namespace pixmill::engine
