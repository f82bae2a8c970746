// What queues and the back end auto ask of a GPU back end.
#pragma once

#include <memory>

#include "frame/job.hpp"

namespace pixmill::stream {

// Which ends of a job the GPU reaches with no copy by the CPU. A fill's source counts as pinned.
struct Pinning {
    bool source = false;
    bool destination = false;
};

// In milliseconds, as pixmill_stats defines them.
struct StageTimes {
    double upload = 0;
    double convert = 0;
    double download = 0;
    double staging = 0;
    double waiting = 0;
};

// Hears of a job's stages before its end, from any thread. A back end may skip either.
class Progress {
public:
    // The GPU has all of the job's work, so the next job may begin.
    virtual void handed_over() = 0;
    virtual void source_released() = 0;

protected:
    ~Progress() = default;
};

struct Call {
    int device = 0;               // Takes a job that has no device memory.
    StageTimes* times = nullptr;  // Added to, where given.
    Progress* progress = nullptr;
    bool warm_only = false;  // Wait for what warm_up made rather than make more.
};

// Safe from many threads at once.
class Gpu {
public:
    [[nodiscard]] virtual Backend backend() const = 0;

    // Waits for the job. After a failure too, the GPU is done with both frames.
    virtual void run(const Job& job, const Call& call) const = 0;

    // Quick, and starts nothing: all memory is pageable until the driver runs.
    [[nodiscard]] virtual Pinning pinning(const Job& job) const = 0;

    // Takes up a driver that the application has started, and starts none. True if `pinning` has just gained sight.
    [[nodiscard]] virtual bool join_driver() const = 0;

    // Throws where the machine has no driver. Starts nothing.
    virtual void require_driver() const = 0;

    // Whether using the device would skip the cost of starting it. Starts nothing.
    [[nodiscard]] virtual bool is_started(int device) const = 0;

    // Starts the device and allocates all that overlapping host jobs need.
    virtual void warm_up(int device, Pinning pinning) const = 0;

    // Frees what no running job uses.
    virtual void cool_down() const = 0;

    [[nodiscard]] virtual std::shared_ptr<std::byte> allocate_pinned(int device, size_t bytes) const = 0;

protected:
    ~Gpu() = default;
};

}  // namespace pixmill::stream
