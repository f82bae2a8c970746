// One plan on CUDA. Every call leaves the thread's current context as it found it.
#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/launcher.hpp"

namespace pixmill::cuda {

class Converter final : public backends::Converter {
public:
    // `prepare` falls back on `device`. The plan outlives the converter. Does not start the driver.
    Converter(const Plan& plan, int device) : plan_(plan), device_(device), launcher_(plan) {}

    [[nodiscard]] std::string describe(int device) const override;
    [[nodiscard]] backends::Accesses accesses(const Job& job) const override;
    [[nodiscard]] backends::Placement place(const Job& job, int device) const override;
    void run(const Job& job, const backends::Placement& placement, backends::Progress* progress) const override;
    void run_boxes(const BoxJob& job) const override;
    [[nodiscard]] std::unique_ptr<backends::Lane> make_lane(const backends::Placement& placement) const override;

    // For pixmill/cuda.h. A batch is checked whole before any of it is launched.
    void enqueue(const Job& job, Stream stream) const;
    void enqueue(const JobList& jobs, Stream stream) const;
    void enqueue(const BoxJob& job, Stream stream) const;
    void prepare(Context context) const;

private:
    const Plan& plan_;
    int device_;
    Launcher launcher_;
};

}  // namespace pixmill::cuda
