// The CUDA back end. Every call leaves the thread's current context as it found it.
#pragma once

#include <string>

#include "backends/cuda/lanes.hpp"
#include "backends/cuda/launcher.hpp"
#include "engine/gpu.hpp"

namespace pixmill::cuda {

class Converter final : public stream::Gpu {
public:
    // `device` is prepared where no context is given or current, and `threads` may stage pageable memory.
    // The plan outlives the converter. Does not start the driver.
    Converter(const Plan& plan, int device, int threads)
        : plan_(plan), device_(device), threads_(threads), launcher_(plan), lanes_(plan) {}

    void enqueue(const Job& job, Stream stream) const;
    void enqueue(const JobList& jobs, Stream stream) const;
    void prepare(Context context) const;
    [[nodiscard]] const std::string& ptx() const { return launcher_.ptx(); }

    // Any memory on either side. A job with device memory follows the work on its context's legacy default stream.
    void run(const Job& job, const stream::Call& call) const override;

    [[nodiscard]] Backend backend() const override { return Backend::cuda; }
    [[nodiscard]] stream::Pinning pinning(const Job& job) const override;
    [[nodiscard]] bool join_driver() const override { return join_running_driver(); }
    void require_driver() const override { require_installed_driver(); }
    [[nodiscard]] bool is_started(int device) const override;
    void warm_up(int device, stream::Pinning pinning) const override;
    void cool_down() const override { lanes_.free_idle(); }
    [[nodiscard]] std::shared_ptr<std::byte> allocate_pinned(int device, size_t bytes) const override;

private:
    void run_on_device(const Job& job, const stream::Call& call) const;
    [[nodiscard]] Needs host_needs(stream::Pinning pinning) const;

    const Plan& plan_;
    int device_;
    int threads_;
    Launcher launcher_;
    mutable Lanes lanes_;
};

}  // namespace pixmill::cuda
