// A bounded queue of jobs that finish in order. Safe from many threads at once.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "common/exit.hpp"
#include "common/stopwatch.hpp"
#include "engine/engine.hpp"

namespace pixmill::engine {

// Each worker runs one job as a blocking call would. Only one job at a time is worked on by the CPU: the next begins
// when that one ends or has been handed over to a GPU.
class Queue {
public:
    // Jobs take the devices in turn.
    Queue(std::shared_ptr<Engine> engine, int depth, std::vector<int> devices);
    ~Queue();
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;

    [[nodiscard]] const Plan& plan() const { return engine_->plan(); }

    // A queue from a parent process has no workers, and its lock may be held for ever. Nothing else may be called on
    // it, not even the destructor.
    [[nodiscard]] bool is_inherited() const { return process_.is_inherited(); }

    uint64_t submit(const Job& job);
    void wait_source_released(uint64_t number);
    void wait(uint64_t number);
    [[nodiscard]] pixmill_queue_info info() const;

private:
    struct Slot {
        Job job;
        Stopwatch since_submitted;
        std::optional<PendingWork> pending;
        bool released = false;
        bool done = false;
    };

    struct Failure {
        uint64_t number = UINT64_MAX;
        Status status = Status::ok;
        std::array<char, 512> cause{};  // Fixed, so that keeping a failure cannot fail.
    };

    class JobProgress;

    Slot& slot(uint64_t number) { return slots_[number % slots_.size()]; }
    [[nodiscard]] bool may_begin() const { return begun_ < submitted_ && on_cpu_ == 0; }
    void serve();
    Failure attempt(uint64_t number) noexcept;
    void publish();
    void wait_until(const uint64_t& reached, uint64_t number, std::condition_variable& signal);
    void throw_if_failed(uint64_t number) const;
    void stop();

    ProcessMark process_;
    std::shared_ptr<Engine> engine_;
    std::vector<int> devices_;
    std::vector<std::thread> workers_;
    mutable std::mutex mutex_;  // For all below.
    std::condition_variable can_begin_;
    std::condition_variable source_released_;
    std::condition_variable job_finished_;
    std::vector<Slot> slots_;
    uint64_t submitted_ = 0;  // Each of these is the number of a job, or 0.
    uint64_t begun_ = 0;
    uint64_t on_cpu_ = 0;
    uint64_t released_ = 0;
    uint64_t finished_ = 0;
    Failure failure_;  // The earliest.
    bool stopping_ = false;
};

}  // namespace pixmill::engine
