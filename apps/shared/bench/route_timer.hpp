// Times every route from host to host at one size.
#pragma once

#include "bench/cuda_platform.hpp"
#include "bench/host_platform.hpp"
#include "bench/measure.hpp"
#include "bench/rotating_buffer.hpp"

namespace pixmill::bench {

struct RouteTime {
    std::string route;
    Storage storage;
    Timing timing{};       // Of one frame.
    std::string reason{};  // Why auto chose the back end that it ended on.
    bool correct = true;
};

// Holds the memory for all the cases of a run, which differ only in size.
class RouteTimer {
public:
    RouteTimer(const Case& largest, const Settings& settings);

    [[nodiscard]] Conditions conditions() const;
    std::vector<RouteTime> run(const Case& job);

private:
    class PinnedPlatform : public HostPlatform {
    public:
        explicit PinnedPlatform(int device) : HostPlatform(1), device_(device) {}
        Buffer allocate(size_t bytes) override;

    private:
        int device_;
    };

    struct Buffers {
        Buffers(Platform& platform, const Case& largest, size_t rotation);

        RotatingBuffer sources;
        RotatingBuffer destinations;
    };

    class Run;

    Settings settings_;
    CudaPlatform gpu_;
    CudaPlatform second_stream_;
    HostPlatform pageable_platform_{1};
    PinnedPlatform pinned_platform_;
    Buffers pageable_;
    Buffers pinned_;
};

}  // namespace pixmill::bench
