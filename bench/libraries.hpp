// The other converters that this build has.
#pragma once

#include "implementation.hpp"

namespace pixmill::bench {

std::vector<Library> cpu_libraries();

// Every job that one of them lists, once, in the order of the formats' names.
std::vector<Case> listed_pairs(const std::vector<Library>& libraries);

Implementations cpu_peers(const std::vector<Library>& libraries, const Case& job);
Implementations cuda_peers(const Case& job, const CudaPlatform& platform);

}  // namespace pixmill::bench
