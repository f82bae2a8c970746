// The back end auto, for frames that are in host memory at both ends.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/monitor.hpp"
#include "engine/route_history.hpp"
#include "transfer/executor.hpp"

namespace pixmill::engine {

struct BackendChoice {
    Backend backend;
    std::string reason;
};

// Safe from many threads at once.
class Router {
public:
    struct Parts {
        std::weak_ptr<const void> owner;  // Of the router and all below. A calibration keeps it alive.
        const Plan& plan;
        const transfer::Executor& cpu;
        std::vector<const transfer::Executor*> gpus;  // At least one. The first that the machine has is used.
        const Monitor& monitor;
        int device;
    };

    explicit Router(Parts parts);

    // Says which back end finished the job. Where the GPU fails, that is the CPU, for this job and all later ones.
    const backends::Provider& run(const Job& job, const transfer::Call& call);

    // Records a frame's time, and starts to calibrate the GPU in the background if that is due.
    void record(backends::Accesses accesses, Route route, double ms);

    // For frames like the latest.
    [[nodiscard]] BackendChoice choice() const;

private:
    [[nodiscard]] bool stays_on_cpu(const Job& job) const;
    std::pair<backends::Accesses, Route> choose(const Job& job);
    void run_timed(const Job& job, const transfer::Call& call, backends::Accesses accesses, Route route);
    void calibrate(backends::Accesses accesses) noexcept;
    void calibrate_if_worthwhile(const transfer::Executor& candidate, backends::Accesses accesses);
    bool give_up_gpu(const std::string& cause);
    [[nodiscard]] const transfer::Executor& gpu() const { return *parts_.gpus[gpu_index_]; }
    static int index_of(backends::Accesses accesses);

    Parts parts_;
    bool too_small_;
    std::array<std::atomic<int>, 2> running_{};  // Jobs, by route.
    std::atomic<size_t> gpu_index_{0};
    std::string why_not_earlier_gpus_;  // Only the background thread touches this.
    std::atomic<bool> any_ready_{false};
    std::atomic<bool> given_up_{false};
    std::mutex& mutex_ = fork_safe_mutex();  // For all below.
    std::array<RouteHistory, 4> histories_;  // By which ends are staged.
    std::optional<backends::Accesses> latest_;
    std::string why_given_up_;
};

}  // namespace pixmill::engine
