// Runs one plan's jobs on one back end: directly where it reaches both frames, and otherwise in slices through a lane.
#pragma once

#include "transfer/lane_pool.hpp"

namespace pixmill::transfer {

struct Call {
    int device = 0;                         // Takes a job that has no device memory.
    backends::StageTimes* times = nullptr;  // Added to, where given.
    backends::Progress* progress = nullptr;
    bool may_add_lanes = true;  // If not, the job waits for one that `reserve_lanes` made.
};

// Safe from many threads at once.
class Executor {
public:
    // The plan and the options outlive the executor. Starts no driver.
    Executor(const backends::Provider& provider, const Plan& plan, const Options& options);
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    [[nodiscard]] const backends::Provider& provider() const { return provider_; }
    [[nodiscard]] const backends::Converter& converter() const { return *converter_; }

    // The most threads that stage one job.
    [[nodiscard]] int threads() const { return threads_; }

    // Waits for the job. After a failure too, the back end is done with both frames.
    void run(const Job& job, const Call& call) const;
    void run(const BoxJob& job) const;

    // Starts the device, and makes the lanes that overlapping jobs like this one need.
    void reserve_lanes(const Job& job, int device) const;

    void free_idle_lanes() const;

private:
    void run_in_slices(const Job& job, const backends::Placement& placement, const Call& call) const;
    [[nodiscard]] bool is_inherited() const { return provider_.gpu() != nullptr && provider_.gpu()->is_inherited(); }

    const backends::Provider& provider_;
    const Plan& plan_;
    int threads_;
    std::unique_ptr<const backends::Converter> converter_;
    std::unique_ptr<LanePool> lanes_;  // Null without a GPU.
};

}  // namespace pixmill::transfer
