// The CUDA back end.
#pragma once

#include <string>

#include "gpu/cuda/driver.hpp"
#include "plan/job.hpp"

namespace pixmill::cuda {

// The jobs of a batch, which all cover the same rows.
class JobList {
public:
    virtual ~JobList() = default;
    [[nodiscard]] virtual size_t size() const = 0;
    [[nodiscard]] virtual Job at(size_t index) const = 0;
};

class Converter {
public:
    Converter(const Plan& plan, int device);

    void run(const Job& job) const;
    void enqueue(const Job& job, Stream stream) const;
    void enqueue(const JobList& jobs, Stream stream) const;
    void prepare(Context context) const;
    [[nodiscard]] const std::string& ptx() const;
};

}  // namespace pixmill::cuda
