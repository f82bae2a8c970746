// The CUDA back end. Every call leaves the thread's current context as it found it.
#pragma once

#include <string>

#include "gpu/cuda/launcher.hpp"

namespace pixmill::cuda {

class Converter {
public:
    // `device` takes the jobs that have no device memory. The plan outlives the converter. Does not start the driver.
    Converter(const Plan& plan, int device) : plan_(plan), device_(device), launcher_(plan) {}

    // Any memory on either side. Follows the work on the context's legacy default stream, and waits.
    void run(const Job& job) const;

    void enqueue(const Job& job, Stream stream) const;
    void enqueue(const JobList& jobs, Stream stream) const;
    void prepare(Context context) const;
    [[nodiscard]] const std::string& ptx() const { return launcher_.ptx(); }

private:
    const Plan& plan_;
    int device_;
    Launcher launcher_;
};

}  // namespace pixmill::cuda
