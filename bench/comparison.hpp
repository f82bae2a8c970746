// Times pixmill, its peers and a copy on the same frames.
#pragma once

#include <map>

#include "bench/measure.hpp"
#include "bench/rotating_buffer.hpp"
#include "implementation.hpp"

namespace pixmill::bench {

struct Measurement {
    std::string program;
    std::string version;
    std::string settings;
    std::string nearby;  // The job that it did instead of the case, if any.
    double ms = 0;       // The shortest time on a CPU, where all noise adds time, and the median on a GPU.
    std::optional<double> largest_error{};  // In codes; a fill has none.
};

struct Comparison {
    Case job;
    bool warm = false;
    double copy_ms = 0;
    Measurement own{};                 // pixmill with the peers' siting and chroma filter.
    Measurement own_default{};         // pixmill with its own; the same as `own` where that is the same job.
    std::vector<Measurement> peers{};  // The quickest first.
};

class Comparer {
public:
    using Peers = std::function<Implementations(const Case&)>;

    // Warm frames are the same two throughout; cold ones rotate through more memory than the caches hold.
    Comparer(Platform& platform, const std::vector<Case>& cases, const Settings& settings, bool warm, Peers peers);

    // Throws if pixmill's output is not the reference's, or a peer's is far from it.
    Comparison run(const Case& job);

    [[nodiscard]] Conditions conditions() const;

private:
    Implementations implementations(const Case& job);
    RotatingBuffer& sources(const Case& job);
    Step conversion_step(const Implementation& implementation);
    Step copy_step(const Case& job);
    void read_output(const std::byte* output, size_t bytes);

    Platform& platform_;
    double seconds_;
    Peers peers_;
    RotatingBuffer::Size size_;
    RotatingBuffer destinations_;
    std::map<std::string, std::unique_ptr<RotatingBuffer>> sources_;  // By format.
    std::vector<std::unique_ptr<RotatingBuffer>> spare_sources_;
    volatile unsigned output_sum_ = 0;
};

}  // namespace pixmill::bench
