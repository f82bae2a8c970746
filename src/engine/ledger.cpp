#include "engine/ledger.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "engine/monitor.hpp"

namespace pixmill::stream {
namespace {

// A route that has never come within this factor of the leader gets no live frame.
constexpr double kClose = 2;

constexpr int kShortestRest = 16;
constexpr int kLongestRest = 512;

}  // namespace

void Ledger::Times::add(double ms) {
    latest_[count_++ % kKept] = ms;
    best_ = std::min(best_, ms);
    auto sorted = latest_;
    const auto kept = std::min<int64_t>(count_, kKept);
    std::nth_element(sorted.begin(), sorted.begin() + kept / 2, sorted.begin() + kept);
    usual_ = sorted[kept / 2];
}

Route Ledger::choose() {
    if (!gpu_is_ready_) return Route::cpu;
    const Route rival = leader_ == Route::cpu ? Route::gpu : Route::cpu;
    if (times(rival).best() > kClose * times(leader_).usual() || ++turn_ <= rest_) return leader_;
    // Just enough frames to move the rival's median.
    if (turn_ > rest_ + Times::kKept / 2) {
        turn_ = 0;
        rest_ = std::min(2 * rest_, kLongestRest);
    }
    return rival;
}

void Ledger::note(Route route, double ms) {
    times(route).add(ms);
    if (gpu_is_ready_) elect();
}

void Ledger::elect() {
    const Route quicker = gpu_.usual() < cpu_.usual() ? Route::gpu : Route::cpu;
    if (quicker == leader_) return;
    leader_ = quicker;
    turn_ = 0;
    rest_ = kShortestRest;
}

double Ledger::forgone_ms() const { return static_cast<double>(cpu_.count()) * (cpu_.usual() - floor_ms_); }

bool Ledger::wants_survey() const {
    return !gpu_is_ready_ && cpu_.count() >= next_survey_ && forgone_ms() >= kWarmUpMs;
}

void Ledger::raise_floor(double ms) { floor_ms_ = std::max(floor_ms_, ms); }

void Ledger::note_trial(double ms) {
    gpu_ = {};
    gpu_.add(ms);
    gpu_is_ready_ = ms <= kClose * cpu_.usual();
    rest_ = kShortestRest;
    if (gpu_is_ready_) {
        elect();
    } else {
        raise_floor(ms);
    }
}

std::string Ledger::describe() const {
    const std::string cpu = concat("a frame takes ", in_ms(cpu_.usual()), " on the CPU and ");
    if (gpu_.count() > 0) return concat(cpu, in_ms(gpu_.usual()), " through the GPU, copies included");
    const std::string both = concat(cpu, "at least ", in_ms(floor_ms_), " to copy to and from a GPU");
    return forgone_ms() <= 0 ? both : concat(both, ", which is tried once the gap would have repaid starting it");
}

}  // namespace pixmill::stream
