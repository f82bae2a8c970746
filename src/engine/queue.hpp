// A bounded queue of jobs that finish in order. Safe from many threads at once.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "common/stopwatch.hpp"
#include "engine/engine.hpp"

namespace pixmill::stream {

// Each worker runs one job as a blocking call would. Only one job at a time is in the CPU's hands: the next begins
// when that one ends or has been handed over to a GPU.
class Queue {
public:
    // Jobs take the devices in turn.
    Queue(std::shared_ptr<Engine> engine, int depth, std::vector<int> devices);
    ~Queue();
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;

    [[nodiscard]] const Plan& plan() const { return engine_->plan(); }

    uint64_t submit(const Job& job);
    void wait_source_released(uint64_t number);
    void wait(uint64_t number);
    [[nodiscard]] pixmill_queue_info info() const;

private:
    struct Slot {
        Job job;
        Stopwatch since_submitted;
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
    [[nodiscard]] bool may_begin() const { return begun_ < submitted_ && in_hand_ == 0; }
    void serve();
    Failure attempt(uint64_t number, const Slot& taken) noexcept;
    void publish();
    void wait_until(const uint64_t& reached, uint64_t number, std::condition_variable& signal);
    void throw_if_failed(uint64_t number) const;
    void stop();

    std::shared_ptr<Engine> engine_;
    std::vector<int> devices_;
    std::vector<std::thread> workers_;
    mutable std::mutex mutex_;  // For all below.
    std::condition_variable work_;
    std::condition_variable release_;
    std::condition_variable finish_;
    std::vector<Slot> slots_;
    uint64_t submitted_ = 0;  // Each of these is the number of a job, or 0.
    uint64_t begun_ = 0;
    uint64_t in_hand_ = 0;
    uint64_t released_ = 0;
    uint64_t finished_ = 0;
    Failure failure_;  // The earliest.
    bool stopping_ = false;
};

}  // namespace pixmill::stream
