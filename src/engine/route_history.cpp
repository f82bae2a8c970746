#include "engine/route_history.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "engine/monitor.hpp"

namespace pixmill::engine {
namespace {

// A route that has never come within this factor of the quicker one gets no live frame.
constexpr double kClose = 2;

constexpr int kShortestInterval = 16;
constexpr int kLongestInterval = 512;

// A probe goes on past this many frames while the route is still warming up, or beats the other.
constexpr int kProbeFrames = 4;

// A route that has rested needs some frames to reach its speed, as threads wake and caches fill. It is warming up on
// its first frame and while each is quicker than the last by this factor, and slow frames do not count meanwhile.
constexpr double kImproving = 0.9;

}  // namespace

void RouteHistory::Times::add(double ms) {
    kept_[count_++ % kKept] = ms;
    best_ = std::min(best_, ms);
    auto sorted = kept_;
    const auto kept = std::min<int64_t>(count_, kKept);
    std::nth_element(sorted.begin(), sorted.begin() + kept / 2, sorted.begin() + kept);
    median_ = sorted[kept / 2];
}

Route RouteHistory::choose() {
    if (!gpu_is_ready_) return Route::cpu;
    const Route slower = quicker_ == Route::cpu ? Route::gpu : Route::cpu;
    if (times(slower).best() > kClose * times(quicker_).median()) return quicker_;
    const int probe_frames = frames_since_probe_++ - probe_interval_;
    if (probe_frames < 0) return quicker_;
    if (probe_frames < kProbeFrames || warming_up_ || latest_ms_ < times(quicker_).median()) return slower;
    frames_since_probe_ = 0;
    probe_interval_ = std::min(2 * probe_interval_, kLongestInterval);
    return quicker_;
}

void RouteHistory::record(Route route, double ms) {
    warming_up_ = route != latest_route_ || (warming_up_ && ms < kImproving * latest_ms_);
    latest_route_ = route;
    latest_ms_ = ms;
    if (warming_up_ && ms > times(route).median()) return;
    times(route).add(ms);
    if (gpu_is_ready_) update_quicker();
}

void RouteHistory::update_quicker() {
    const Route now = gpu_.median() < cpu_.median() ? Route::gpu : Route::cpu;
    if (now == quicker_) return;
    quicker_ = now;
    frames_since_probe_ = 0;
    probe_interval_ = kShortestInterval;
}

double RouteHistory::possible_saving_ms() const {
    return static_cast<double>(cpu_.count()) * (cpu_.median() - floor_ms_);
}

bool RouteHistory::wants_calibration() const {
    return !gpu_is_ready_ && cpu_.count() >= next_calibration_ && possible_saving_ms() >= kPrepareMs;
}

void RouteHistory::raise_floor(double ms) { floor_ms_ = std::max(floor_ms_, ms); }

void RouteHistory::record_calibration(double ms) {
    gpu_ = {};
    gpu_.add(ms);
    gpu_is_ready_ = ms <= kClose * cpu_.median();
    probe_interval_ = kShortestInterval;
    if (gpu_is_ready_) {
        update_quicker();
    } else {
        raise_floor(ms);
    }
}

std::string RouteHistory::describe() const {
    const std::string cpu = concat("a frame takes ", in_ms(cpu_.median()), " on the CPU and ");
    if (gpu_.count() > 0) return concat(cpu, in_ms(gpu_.median()), " through the GPU, copies included");
    const std::string both = concat(cpu, "at least ", in_ms(floor_ms_), " to copy to and from a GPU");
    return possible_saving_ms() <= 0 ? both
                                     : concat(both, ", which is tried once the gap would have repaid starting it");
}

}  // namespace pixmill::engine
