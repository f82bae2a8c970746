// Which context a caller's device memory and stream belong to.
#pragma once

#include "drivers/cuda/driver.hpp"
#include "frame/job.hpp"

namespace pixmill::cuda {

// The context in which to run a job that has device memory on at least one side: the stream's or, for a default
// stream, the memory's. Refuses planes that are marked as device memory but that the driver does not know.
Context context_for(const Job& job, Stream stream);

}  // namespace pixmill::cuda
