#pragma once

#include "entry.hpp"

namespace pixmill::bench {

// The entries of every peer that this build has.
Entries cpu_peers(const Case& job);
Entries cuda_peers(const Case& job, const CudaRig& rig);

}  // namespace pixmill::bench
