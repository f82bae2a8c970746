#include "common/cores.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <thread>

#include "common/fork.hpp"
#include "common/integer.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace pixmill {
namespace {

constexpr int64_t kMostCores = 1 << 20;

// No quota is "max" in version 2, which fails to parse, and -1 in version 1.
std::optional<int> quota_of(const std::string& folder) {
    int64_t quota = 0;
    int64_t period = 0;
    if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<int>(std::min(divide_up(quota, period), kMostCores));
}

int count_cores() {
    int cores = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) cores = CPU_COUNT(&allowed);
    cores = std::min(cores, cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup").value_or(cores));
#endif
    return std::max(cores, 1);
}

}  // namespace

std::optional<int> cgroup_cores(const std::string& membership, const std::string& mount) {
    std::optional<int> tightest;
    std::ifstream lines(membership);
    std::string number;
    std::string controllers;
    std::string group;
    while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group)) {
        const bool unified = controllers.empty();
        if (!unified && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        const std::string root = unified ? mount : mount + "/cpu";
        for (size_t end = group.size(); end != std::string::npos; end = group.rfind('/')) {
            group.resize(end);
            if (const auto cores = quota_of(root + group)) tightest = std::min(*cores, tightest.value_or(*cores));
        }
    }
    return tightest;
}

int available_cores() {
    return made_once([] { return count_cores(); });
}

}  // namespace pixmill
