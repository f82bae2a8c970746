#include "engine/queue.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "common/thread.hpp"
#include "common/thread_limit.hpp"

namespace pixmill::engine {
namespace {

// One job uploading, one downloading, and one ready to take over from either.
constexpr int kJobsPerDevice = 3;

}  // namespace

class Queue::JobProgress final : public backends::Progress {
public:
    JobProgress(Queue& queue, uint64_t number) : queue_(queue), number_(number) {}

    void handed_over() override {
        const std::lock_guard lock(queue_.mutex_);
        queue_.on_cpu_ = 0;
        if (queue_.may_begin()) queue_.can_begin_.notify_one();
    }

    void source_released() override {
        const std::lock_guard lock(queue_.mutex_);
        queue_.slot(number_).released = true;
        queue_.publish();
    }

private:
    Queue& queue_;
    uint64_t number_;
};

Queue::Queue(std::shared_ptr<Engine> engine, int depth, std::vector<int> devices)
    : engine_(std::move(engine)), devices_(std::move(devices)), slots_(depth) {
    const int overlapping = engine_->may_use_gpu() ? kJobsPerDevice * static_cast<int>(devices_.size()) : 1;
    const int workers = within_thread_limit(std::min(depth, overlapping));
    for (const int device : devices_) engine_->first().converter().prepare_queue(device);
    register_exit_wait();
    workers_.reserve(workers);
    try {
        while (std::ssize(workers_) < workers) workers_.push_back(start_thread([this] { serve(); }));
    } catch (...) {
        stop();
        throw;
    }
}

Queue::~Queue() { stop(); }

void Queue::stop() {
    {
        std::unique_lock lock(mutex_);
        job_finished_.wait(lock, [&] { return finished_ == submitted_; });
        stopping_ = true;
    }
    can_begin_.notify_all();
    for (std::thread& worker : workers_) worker.join();
}

uint64_t Queue::submit(const Job& job) {
    PendingWork pending;  // Before the check, so that exit waits for any job that passes it.
    engine_->check(job);
    const Stopwatch watch;
    std::unique_lock lock(mutex_);
    job_finished_.wait(lock, [&] { return submitted_ - finished_ < slots_.size(); });
    throw_if_failed(submitted_ + 1);
    slot(++submitted_) = {job, watch, std::move(pending)};
    if (may_begin()) can_begin_.notify_one();
    return submitted_;
}

void Queue::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        can_begin_.wait(lock, [&] { return stopping_ || may_begin(); });
        if (stopping_) return;
        const uint64_t number = on_cpu_ = ++begun_;
        if (number < failure_.number) {
            lock.unlock();
            const Failure failure = attempt(number);
            lock.lock();
            if (failure.number < failure_.number) failure_ = failure;
        }
        if (on_cpu_ == number) on_cpu_ = 0;
        slot(number).released = slot(number).done = true;
        slot(number).pending.reset();
        publish();
    }
}

// Runs without the lock. The job's slot is not used again until it is done.
Queue::Failure Queue::attempt(uint64_t number) noexcept {
    const Slot& taken = slot(number);
    Failure failure;
    const auto keep = [&](Status status, std::string_view cause) {
        failure.number = number;
        failure.status = status;
        cause.copy(failure.cause.data(), failure.cause.size() - 1);
        engine_->monitor().warn(failure.cause.data());
    };
    try {
        JobProgress progress(*this, number);
        engine_->run(taken.job, devices_[(number - 1) % devices_.size()], &progress, taken.since_submitted.ms());
    } catch (const Error& error) {
        keep(error.status(), error.what());
    } catch (const std::bad_alloc&) {
        keep(Status::out_of_memory, "out of host memory");
    } catch (const std::exception& error) {
        keep(Status::internal, error.what());
    }
    return failure;
}

// A job reaches a stage only once all before it have.
void Queue::publish() {
    const auto advance = [&](uint64_t& reached, bool Slot::*flag, std::condition_variable& signal) {
        const uint64_t before = reached;
        while (reached < begun_ && slot(reached + 1).*flag) ++reached;
        if (reached != before) signal.notify_all();
    };
    advance(released_, &Slot::released, source_released_);
    advance(finished_, &Slot::done, job_finished_);
}

void Queue::wait_source_released(uint64_t number) { wait_until(released_, number, source_released_); }

void Queue::wait(uint64_t number) { wait_until(finished_, number, job_finished_); }

void Queue::wait_until(const uint64_t& reached, uint64_t number, std::condition_variable& signal) {
    std::unique_lock lock(mutex_);
    if (number > submitted_) refuse("there is no job ", number, "; the queue has been given ", submitted_);
    if (number == 0) number = submitted_;
    signal.wait(lock, [&] { return reached >= number; });
    throw_if_failed(number);
}

void Queue::throw_if_failed(uint64_t number) const {
    if (number < failure_.number) return;
    fail(failure_.status, number == failure_.number ? "job " : "the queue stopped when job ", failure_.number,
         " failed: ", failure_.cause.data());
}

pixmill_queue_info Queue::info() const {
    const std::lock_guard lock(mutex_);
    return {0, submitted_, released_, finished_, static_cast<int32_t>(slots_.size()), 0};
}

}  // namespace pixmill::engine
