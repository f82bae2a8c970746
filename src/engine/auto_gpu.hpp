// The GPU that auto weighs against the CPU: CUDA's or, on a machine without one, Vulkan's.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "engine/gpu.hpp"
#include "plan/plan.hpp"

namespace pixmill::stream {

// It stands for CUDA until warm_up finds that there is none. A software driver is never taken.
class AutoGpu final : public Gpu {
public:
    AutoGpu(const Plan& plan, const Gpu& cuda, int threads) : plan_(plan), threads_(threads), chosen_(&cuda) {}

    [[nodiscard]] Backend backend() const override { return chosen().backend(); }
    void run(const Job& job, const Call& call) const override { chosen().run(job, call); }
    [[nodiscard]] Pinning pinning(const Job& job) const override { return chosen().pinning(job); }
    [[nodiscard]] bool join_driver() const override { return chosen().join_driver(); }
    [[nodiscard]] bool is_started(int device) const override { return chosen().is_started(device); }
    void require_driver() const override;
    void warm_up(int device, Pinning pinning) const override;
    void cool_down() const override { chosen().cool_down(); }

    [[nodiscard]] std::shared_ptr<std::byte> allocate_pinned(int device, size_t bytes) const override {
        return chosen().allocate_pinned(device, bytes);
    }

private:
    [[nodiscard]] const Gpu& chosen() const { return *chosen_; }

    const Plan& plan_;
    int threads_;
    mutable std::mutex choosing_;
    mutable std::shared_ptr<const Gpu> vulkan_;
    mutable std::atomic<const Gpu*> chosen_;
};

}  // namespace pixmill::stream
