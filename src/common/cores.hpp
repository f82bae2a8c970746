// How many cores the process may use.
#pragma once

#include <optional>
#include <string>

namespace pixmill {

// By the affinity mask and the cgroup's quota, as they stood at the first call.
int available_cores();

// The tightest quota, in cores rounded up, of the groups named in `membership` (as /proc/self/cgroup) and their
// parents under `mount` (as /sys/fs/cgroup). Empty if there is none.
std::optional<int> cgroup_cores(const std::string& membership, const std::string& mount);

}  // namespace pixmill
