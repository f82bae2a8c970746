// Times every route from host to host at one size.
#pragma once

#include "bench/cuda_rig.hpp"
#include "bench/host_rig.hpp"
#include "bench/measure.hpp"
#include "bench/ring.hpp"

namespace pixmill::bench {

struct RouteTime {
    std::string route;
    Storage storage;
    Timing timing{};       // Of one frame.
    std::string reason{};  // Auto's, for where its frames went in the end.
    bool correct = true;
};

// Holds the memory for all the cases of a run, which differ only in size.
class RouteRace {
public:
    RouteRace(const Case& largest, const Settings& settings);

    [[nodiscard]] Conditions conditions() const;
    std::vector<RouteTime> run(const Case& job);

private:
    class PinnedRig : public HostRig {
    public:
        explicit PinnedRig(int device) : HostRig(1), device_(device) {}
        Buffer allocate(size_t bytes) override;

    private:
        int device_;
    };

    struct Ends {
        Ends(Rig& rig, const Case& largest, size_t rotation);

        Ring sources;
        Ring destinations;
    };

    class Heat;

    Settings settings_;
    CudaRig gpu_;
    CudaRig second_stream_;
    HostRig pageable_rig_{1};
    PinnedRig pinned_rig_;
    Ends pageable_;
    Ends pinned_;
};

}  // namespace pixmill::bench
