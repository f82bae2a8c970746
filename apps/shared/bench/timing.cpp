#include "bench/timing.hpp"

#include <algorithm>
#include <cmath>

namespace pixmill::bench {
namespace {

constexpr double kSampleMs = 1;       // Long enough for the clock's own cost to vanish.
constexpr double kMostRepeats = 100;  // Few enough to fit a GPU's queue of launches.
constexpr int kFewestRounds = 3;
constexpr int kUsualRounds = 10;

int repeats_per_sample(Platform& platform, const Step& step) {
    const double ms = std::max(platform.time(step, 1), kSampleMs / kMostRepeats);
    return static_cast<int>(std::ceil(kSampleMs / ms));
}

}  // namespace

std::vector<Timing> time_in_turns(Platform& platform, std::span<const Step> steps, double seconds) {
    for (const Step& step : steps) step();
    platform.wait();
    std::vector<int> repeats;
    for (const Step& step : steps) repeats.push_back(repeats_per_sample(platform, step));

    const double total_ms = 1000 * seconds;
    const double turn_ms = total_ms / kUsualRounds / static_cast<double>(steps.size());
    std::vector<std::vector<double>> samples(steps.size());
    const Stopwatch whole;
    for (int round = 0; round < kFewestRounds || whole.ms() < total_ms; ++round) {
        for (size_t index = 0; index < steps.size(); ++index) {
            const Stopwatch turn;
            do {
                samples[index].push_back(platform.time(steps[index], repeats[index]) / repeats[index]);
            } while (turn.ms() < turn_ms);
        }
    }

    std::vector<Timing> timings;
    timings.reserve(samples.size());
    for (const auto& times : samples) timings.push_back({median(times), *std::min_element(times.begin(), times.end())});
    return timings;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace pixmill::bench
