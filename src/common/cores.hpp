// The limit that Linux control groups put on a process's threads.
#pragma once

#include <optional>
#include <string>

namespace pixmill {

// The tightest quota, in cores rounded up, of the groups named in `membership` (as /proc/self/cgroup) and their
// parents under `mount` (as /sys/fs/cgroup). Empty if there is none.
std::optional<int> cgroup_cores(const std::string& membership, const std::string& mount);

}  // namespace pixmill
