#include "bench/machine.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace pixmill::bench {
namespace {

std::string first_word(const std::string& path) {
    std::string word;
    std::ifstream(path) >> word;
    return word;
}

std::string cpu_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        const size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "unknown processor";
}

size_t sum_caches() {
    std::map<std::string, size_t> caches;  // By level and sharing cores, so that each counts once.
    for (unsigned core = 0; core < std::thread::hardware_concurrency(); ++core) {
        for (int index = 0;; ++index) {
            const std::string folder =
                "/sys/devices/system/cpu/cpu" + std::to_string(core) + "/cache/index" + std::to_string(index);
            size_t kibibytes = 0;
            if (!(std::ifstream(folder + "/size") >> kibibytes)) break;
            caches[std::to_string(index) + ":" + first_word(folder + "/shared_cpu_list")] = kibibytes << 10;
        }
    }
    size_t total = 0;
    for (const auto& [sharers, bytes] : caches) total += bytes;
    return total;
}

}  // namespace

int usable_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

size_t cpu_cache_bytes() {
    static const size_t bytes = sum_caches();
    return bytes;
}

std::string describe_machine() {
    const int cores = usable_cores();
    std::string text = cpu_name() + ", " + std::to_string(cores) + (cores == 1 ? " core" : " cores");
    if (cpu_cache_bytes() > 0) text += ", " + std::to_string(cpu_cache_bytes() >> 20) + " MiB of cache";
    return text;
}

}  // namespace pixmill::bench
