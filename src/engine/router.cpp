#include "engine/router.hpp"

#include "common/exit.hpp"
#include "common/stopwatch.hpp"
#include "common/text.hpp"
#include "engine/background.hpp"
#include "engine/calibration.hpp"
#include "frame/packing.hpp"

namespace pixmill::engine {
namespace {

using backends::Access;
using backends::Accesses;

// Both ends together. The CPU converts so few bytes in the time that a GPU takes to answer.
constexpr int64_t kFewestBytes = 64 << 10;

// Does not pass on the release of the source, since the CPU needs that again if the GPU fails.
class KeepSource final : public backends::Progress {
public:
    explicit KeepSource(Progress* listener) : listener_(listener) {}
    void handed_over() override { listener_->handed_over(); }
    void source_released() override {}

private:
    Progress* listener_;
};

std::array<RouteHistory, 4> empty_histories(const Plan& plan) {
    const RouteHistory empty(bus_floor_ms(plan));
    return {empty, empty, empty, empty};
}

std::string_view describe(Accesses accesses) {
    if (accesses.source == accesses.destination || accesses.source == Access::direct) {
        return accesses.destination == Access::pinned ? "in pinned memory" : "in pageable memory";
    }
    return accesses.source == Access::pinned ? "from pinned to pageable memory" : "from pageable to pinned memory";
}

}  // namespace

Router::Router(Parts parts)
    : parts_(std::move(parts)),
      too_small_(Packing(parts_.plan.source).bytes() + Packing(parts_.plan.destination).bytes() < kFewestBytes),
      histories_(empty_histories(parts_.plan)) {}

int Router::index_of(Accesses accesses) {
    return (accesses.source == Access::staged ? 1 : 0) + (accesses.destination == Access::staged ? 2 : 0);
}

// A caller who passes some rows schedules the work itself, and a frame that a failing GPU had half converted in place
// could not be finished.
bool Router::stays_on_cpu(const Job& job) const {
    return too_small_ || given_up_ || is_exiting() || job.rows.end - job.rows.first != parts_.plan.destination.height ||
           job.source[0].data == job.destination[0].data;
}

const backends::Provider& Router::run(const Job& job, const transfer::Call& call) {
    if (!stays_on_cpu(job)) {
        const auto [accesses, route] = choose(job);
        try {
            run_timed(job, call, accesses, route);
            return (route == Route::gpu ? gpu() : parts_.cpu).provider();
        } catch (const std::exception& error) {
            if (route == Route::cpu) throw;
            if (give_up_gpu(error.what())) parts_.monitor.warn(choice().reason.c_str());
            if (!is_exiting()) gpu().free_idle_lanes();
        }
    }
    parts_.cpu.run(job, call);
    return parts_.cpu.provider();
}

std::pair<Accesses, Route> Router::choose(const Job& job) {
    // While the driver starts or allocates, even a question to it can wait for its locks.
    const bool may_ask = any_ready_ || !background::is_busy();
    const Accesses pageable{parts_.plan.is_fill() ? Access::direct : Access::staged, Access::staged};
    const Accesses asked = may_ask ? gpu().converter().accesses(job) : pageable;
    const std::lock_guard lock(mutex_);
    if (!may_ask) return {latest_.value_or(asked), Route::cpu};
    return {asked, histories_[index_of(asked)].choose()};
}

void Router::run_timed(const Job& job, const transfer::Call& call, Accesses accesses, Route route) {
    std::atomic<int>& running = running_[static_cast<int>(route)];
    const int at_start = ++running;
    const Stopwatch watch;
    if (route == Route::gpu) {
        KeepSource filter(call.progress);
        backends::Progress* progress = call.progress == nullptr ? nullptr : &filter;
        gpu().run(job, {.device = parts_.device, .times = call.times, .progress = progress, .may_add_lanes = false});
    } else {
        parts_.cpu.run(job, call);
    }
    // Jobs that overlap share the route, so each cost it only its part of the time.
    const double overlapping = (at_start + running--) / 2.0;
    record(accesses, route, watch.ms() / overlapping);
}

void Router::record(Accesses accesses, Route route, double ms) {
    RouteHistory& history = histories_[index_of(accesses)];
    {
        const std::lock_guard lock(mutex_);
        latest_ = accesses;
        history.record(route, ms);
        if (!history.wants_calibration() || background::is_busy()) return;
        history.postpone_calibration();
    }
    background::try_start([this, accesses, owner = parts_.owner.lock()] { calibrate(accesses); });
}

// A failure is not logged, since the callback's context may have gone with the converter.
void Router::calibrate(Accesses accesses) noexcept {
    try {
        calibrate_if_worthwhile(gpu(), accesses);
    } catch (const Error& error) {
        why_not_earlier_gpus_ += concat(why_not_earlier_gpus_.empty() ? "" : ", and ", error.what());
        if (error.status() == Status::unavailable && !any_ready_ && gpu_index_ + 1 < parts_.gpus.size()) {
            gpu().free_idle_lanes();
            ++gpu_index_;
            return calibrate(accesses);
        }
        give_up_gpu(why_not_earlier_gpus_);
    } catch (const std::exception& error) {
        give_up_gpu(error.what());
    }
    if (!any_ready_ || given_up_) gpu().free_idle_lanes();
}

// Each step costs more than the last, and is taken only if a GPU could still have repaid it.
void Router::calibrate_if_worthwhile(const transfer::Executor& candidate, Accesses accesses) {
    const backends::GpuDriver& driver = *candidate.provider().gpu();
    if (driver.attach_if_running()) return;  // The frames may turn out to be pinned.
    RouteHistory& history = histories_[index_of(accesses)];
    const double cost_ms = driver.is_started(parts_.device) ? RouteHistory::kPrepareMs : RouteHistory::kStartMs;
    const auto repays = [&](double floor_ms) {
        const std::lock_guard lock(mutex_);
        history.raise_floor(floor_ms);
        return history.possible_saving_ms() >= cost_ms;
    };
    if (!repays(0)) return;
    if (!driver.is_started(parts_.device)) driver.require_installed();
    if (!repays(time_staging(parts_.plan, accesses, candidate.threads())) || is_exiting()) return;
    if (const Device& device = candidate.provider().device(parts_.device); device.emulated) {
        fail(Status::unavailable, candidate.provider().id(), " has only a software driver, ", device.name);
    }
    const double ms = time_gpu(parts_.plan, accesses, candidate, parts_.cpu, parts_.device);
    const std::lock_guard lock(mutex_);
    history.record_calibration(ms);
    if (history.gpu_is_ready()) any_ready_ = true;
}

// True the first time.
bool Router::give_up_gpu(const std::string& cause) {
    const std::lock_guard lock(mutex_);
    if (given_up_) return false;
    why_given_up_ = cause;
    given_up_ = true;
    return true;
}

BackendChoice Router::choice() const {
    const std::lock_guard lock(mutex_);
    const Backend cpu = parts_.cpu.provider().id();
    if (given_up_) return {cpu, concat("host frames stay on the CPU: ", why_given_up_)};
    if (too_small_) return {cpu, "host frames stay on the CPU: they are too small to repay a trip to a GPU"};
    if (!latest_) {
        return {cpu,
                concat("host frames start on the CPU: a GPU would need at least ", in_ms(bus_floor_ms(parts_.plan)),
                       " for each one's copies, and is measured in the "
                       "background only once the CPU has lost more to that than starting it costs")};
    }
    const RouteHistory& history = histories_[index_of(*latest_)];
    return {history.quicker() == Route::gpu ? gpu().provider().id() : cpu,
            concat(describe(*latest_), ", ", history.describe())};
}

}  // namespace pixmill::engine
