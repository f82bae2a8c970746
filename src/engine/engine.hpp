// A plan and the back ends that may run it, shared by a converter and its queues. Safe from many threads at once.
#pragma once

#include <optional>

#include "backends/cpu/converter.hpp"
#include "backends/cuda/converter.hpp"
#include "engine/auto_gpu.hpp"
#include "engine/monitor.hpp"
#include "engine/router.hpp"

namespace pixmill::stream {

// Must be owned by a shared_ptr.
class Engine : public RouterOwner {
public:
    Engine(Plan plan, Options options);

    // Refuses a job whose memory the chosen back end cannot reach.
    void check(const Job& job) const;

    // Runs a job on the back end that fits its memory, and waits. `waited_ms` is what it has spent in a queue.
    void run(const Job& job, int device, Progress* progress = nullptr, double waited_ms = 0);

    // Refused if the caller named another back end.
    [[nodiscard]] const cuda::Converter& cuda() const;

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] const Monitor& monitor() const { return monitor_; }
    [[nodiscard]] const std::string& ptx() const { return cuda_.ptx(); }

    // Null where the caller named a back end.
    [[nodiscard]] Router* router() { return router_ ? &*router_ : nullptr; }

    // The GPU back end that the caller named, or null.
    [[nodiscard]] const Gpu* named_gpu() const { return options_.backend == Backend::cuda ? &cuda_ : vulkan_.get(); }

    // Where host frames go now.
    [[nodiscard]] Verdict verdict() const;

    // Empty unless the CPU back end may run.
    [[nodiscard]] std::string describe_cpu() const { return cpu_ ? cpu_->describe() : std::string(); }

private:
    Backend dispatch(const Job& job, const Call& call);

    Plan plan_;
    Options options_;
    Monitor monitor_;
    std::optional<cpu::Converter> cpu_;
    cuda::Converter cuda_;
    std::shared_ptr<const Gpu> vulkan_;  // Only where it was named.
    AutoGpu auto_gpu_;
    std::optional<Router> router_;
};

}  // namespace pixmill::stream
