// The back end auto, for frames that are in host memory at both ends.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "backends/cpu/converter.hpp"
#include "engine/gpu.hpp"
#include "engine/ledger.hpp"
#include "engine/monitor.hpp"

namespace pixmill::stream {

// Holds a router and all that it refers to. Work in the background keeps it alive, so destruction never waits.
struct RouterOwner : std::enable_shared_from_this<RouterOwner> {};

struct Verdict {
    Backend backend;
    std::string reason;
};

// Safe from many threads at once.
class Router {
public:
    struct Parts {
        const RouterOwner& owner;
        const Plan& plan;
        const cpu::Converter& cpu;
        const Gpu& gpu;
        const Monitor& monitor;
        int device;
        int threads;
    };

    explicit Router(const Parts& parts);

    // Says which route finished the job. Where the GPU fails, that is the CPU, for this job and all later ones.
    Route run(const Job& job, const Call& call);

    // Books a frame's time, and starts a survey of the GPU in the background where one is due.
    void note(Pinning pinning, Route route, double ms);

    // For frames like the latest.
    [[nodiscard]] Verdict verdict() const;

private:
    [[nodiscard]] bool stays_on_cpu(const Job& job) const;
    std::pair<Pinning, Route> choose(const Job& job);
    void run_timed(const Job& job, const Call& call, Pinning pinning, Route route);
    void survey(Pinning pinning);
    bool give_up(const char* cause);
    Ledger& ledger(Pinning pinning) { return ledgers_[index_of(pinning)]; }
    static int index_of(Pinning pinning) { return (pinning.source ? 1 : 0) + (pinning.destination ? 2 : 0); }

    Parts parts_;
    bool too_small_;
    std::array<std::atomic<int>, 2> running_{};  // Jobs, by route.
    std::atomic<bool> any_ready_{false};
    std::atomic<bool> given_up_{false};
    mutable std::mutex mutex_;  // For all below.
    std::array<Ledger, 4> ledgers_;
    std::optional<Pinning> latest_;
    std::string why_given_up_;
};

}  // namespace pixmill::stream
