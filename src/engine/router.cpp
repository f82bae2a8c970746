#include "engine/router.hpp"

#include "common/stopwatch.hpp"
#include "common/text.hpp"
#include "engine/background.hpp"
#include "engine/trials.hpp"
#include "frame/packing.hpp"

namespace pixmill::stream {
namespace {

// Both ends together. The CPU converts so few bytes in the time that a GPU takes to answer.
constexpr int64_t kFewestBytes = 64 << 10;

// The source must outlast the GPU's attempt, since the CPU would start again from it.
class HoldSource final : public Progress {
public:
    explicit HoldSource(Progress* listener) : listener_(listener) {}
    void handed_over() override { listener_->handed_over(); }
    void source_released() override {}

private:
    Progress* listener_;
};

std::array<Ledger, 4> fresh_ledgers(const Plan& plan) {
    const Ledger fresh(bus_floor_ms(plan));
    return {fresh, fresh, fresh, fresh};
}

std::string_view describe(Pinning pinning, const Plan& plan) {
    if (pinning.source == pinning.destination || plan.is_fill())
        return pinning.destination ? "in pinned memory" : "in pageable memory";
    return pinning.source ? "from pinned to pageable memory" : "from pageable to pinned memory";
}

}  // namespace

Router::Router(const Parts& parts)
    : parts_(parts),
      too_small_(Packing(parts.plan.source).bytes() + Packing(parts.plan.destination).bytes() < kFewestBytes),
      ledgers_(fresh_ledgers(parts.plan)) {}

// A caller who passes some rows schedules the work itself, and a frame that a failing GPU had half converted in place
// could not be finished.
bool Router::stays_on_cpu(const Job& job) const {
    return too_small_ || given_up_ || job.rows.end - job.rows.first != parts_.plan.destination.height ||
           job.source[0].data == job.destination[0].data;
}

Route Router::run(const Job& job, const Call& call) {
    if (!stays_on_cpu(job)) {
        const auto [pinning, route] = choose(job);
        try {
            run_timed(job, call, pinning, route);
            return route;
        } catch (const std::exception& error) {
            if (give_up(error.what())) parts_.monitor.warn(verdict().reason.c_str());
            parts_.gpu.cool_down();
        }
    }
    parts_.cpu.run(job.source, job.destination, job.rows);
    return Route::cpu;
}

std::pair<Pinning, Route> Router::choose(const Job& job) {
    // While the driver starts or allocates, even a question to it can wait for its locks.
    const bool may_ask = any_ready_ || !background::is_busy();
    const Pinning asked = may_ask ? parts_.gpu.pinning(job) : Pinning{.source = parts_.plan.is_fill()};
    const std::lock_guard lock(mutex_);
    if (!may_ask) return {latest_.value_or(asked), Route::cpu};
    return {asked, ledger(asked).choose()};
}

void Router::run_timed(const Job& job, const Call& call, Pinning pinning, Route route) {
    std::atomic<int>& running = running_[static_cast<int>(route)];
    const int at_start = ++running;
    const Stopwatch watch;
    if (route == Route::gpu) {
        HoldSource holder(call.progress);
        Progress* progress = call.progress == nullptr ? nullptr : &holder;
        parts_.gpu.run(job, {.device = parts_.device, .times = call.times, .progress = progress, .warm_only = true});
    } else {
        parts_.cpu.run(job.source, job.destination, job.rows);
    }
    // Jobs that overlap share the route, so each cost it only its part of the time.
    const double overlapping = (at_start + running--) / 2.0;
    note(pinning, route, watch.ms() / overlapping);
}

void Router::note(Pinning pinning, Route route, double ms) {
    const std::lock_guard lock(mutex_);
    latest_ = pinning;
    Ledger& kept = ledger(pinning);
    kept.note(route, ms);
    if (!kept.wants_survey() || background::is_busy()) return;
    const auto task = [this, pinning, owner = parts_.owner.shared_from_this()] {
        try {
            survey(pinning);
        } catch (const std::exception& error) {
            give_up(error.what());  // Not logged: the callback's context may have gone with the converter.
        }
        if (!any_ready_) parts_.gpu.cool_down();
    };
    if (background::try_start(task)) kept.note_survey();
}

// Each step costs more than the last, and is taken only if a GPU could still have repaid it.
void Router::survey(Pinning pinning) {
    if (parts_.gpu.join_driver()) return;  // The frames may turn out to be pinned.
    const double cost_ms = parts_.gpu.is_started(parts_.device) ? Ledger::kWarmUpMs : Ledger::kStartMs;
    const auto repays = [&](double floor_ms) {
        const std::lock_guard lock(mutex_);
        ledger(pinning).raise_floor(floor_ms);
        return ledger(pinning).forgone_ms() >= cost_ms;
    };
    if (!repays(0)) return;
    parts_.gpu.require_driver();  // Timing the staging takes memory, which would be for nothing without one.
    if (!repays(time_staging(parts_.plan, pinning, parts_.threads))) return;
    const double ms = time_gpu(parts_.plan, pinning, parts_.gpu, parts_.device);
    const std::lock_guard lock(mutex_);
    ledger(pinning).note_trial(ms);
    if (ledger(pinning).gpu_is_ready()) any_ready_ = true;
}

// True the first time.
bool Router::give_up(const char* cause) {
    const std::lock_guard lock(mutex_);
    if (given_up_) return false;
    why_given_up_ = cause;
    given_up_ = true;
    return true;
}

Verdict Router::verdict() const {
    const std::lock_guard lock(mutex_);
    const Backend gpu = parts_.gpu.backend();
    if (given_up_) return {Backend::cpu, concat("host frames stay on the CPU: ", why_given_up_)};
    if (too_small_) return {Backend::cpu, "host frames stay on the CPU: they are too small to repay a trip to a GPU"};
    if (!latest_) {
        return {Backend::cpu,
                concat("host frames start on the CPU: a GPU would need at least ", in_ms(bus_floor_ms(parts_.plan)),
                       " for each one's copies, and is measured in the "
                       "background only once the CPU has lost more to that than starting it costs")};
    }
    const Ledger& kept = ledgers_[index_of(*latest_)];
    return {kept.leader() == Route::gpu ? gpu : Backend::cpu,
            concat(describe(*latest_, parts_.plan), ", ", kept.describe())};
}

}  // namespace pixmill::stream
