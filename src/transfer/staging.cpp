#include "transfer/staging.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "common/stopwatch.hpp"
#include "common/thread_pool.hpp"

namespace pixmill::stream {
namespace {

// Small enough that all threads share even the first slice, which the bus is waiting for.
constexpr int kPartsPerGrain = 4;

// Turns for which a thread stays awake, since a slice usually arrives sooner than a sleeping thread could wake.
constexpr int kPatience = 2000;

// The bands of one end, cut into parts for threads to copy.
class Parts {
public:
    struct Place {
        int slice;
        int part;
    };

    Parts(const Slices& slices, Band Slice::*end, bool staged) {
        for (int slice = 0; slice < slices.count(); ++slice) {
            const int64_t bytes = staged ? (slices[slice].*end).bytes : 0;
            bytes_ += bytes;
            total_ += counts_[slice] = static_cast<int>(divide_up(kPartsPerGrain * bytes, grain_bytes.load()));
        }
    }

    [[nodiscard]] int64_t bytes() const { return bytes_; }
    [[nodiscard]] int total() const { return total_; }
    [[nodiscard]] int count(int slice) const { return counts_[slice]; }

    [[nodiscard]] Place find(int index) const {
        int slice = 0;
        while (index >= counts_[slice]) index -= counts_[slice++];
        return {slice, index};
    }

private:
    std::array<int, Slices::kMost> counts_{};
    int total_ = 0;
    int64_t bytes_ = 0;
};

// Threads take tasks in order, and a task waits only for earlier ones, so any number of threads gets through.
class Crew {
public:
    Crew(const Cargo& cargo, Conveyor& conveyor, const Call& call)
        : cargo_(cargo),
          conveyor_(conveyor),
          call_(call),
          in_(cargo.slices, &Slice::source, cargo.staged_source != nullptr),
          out_(cargo.slices, &Slice::destination, cargo.staged_destination != nullptr) {}

    void run() {
        send_ready();
        const int watchers = call_.progress != nullptr && cargo_.staged_source == nullptr ? 1 : 0;
        const int first_out = watchers + in_.total();
        const auto threads = std::clamp<int64_t>((in_.bytes() + out_.bytes()) / grain_bytes, 1, cargo_.threads);
        parallel_for(first_out + out_.total(), static_cast<int>(threads), [&](int task) {
            try {
                if (failed_) return;
                if (task < watchers) return watch_source();
                task < first_out ? stage_in(in_.find(task - watchers)) : stage_out(out_.find(task - first_out));
            } catch (...) {
                if (!failed_.exchange(true)) failure_ = std::current_exception();
            }
        });
        if (failure_) std::rethrow_exception(failure_);
        if (call_.times != nullptr) call_.times->staging += staging_ms_;
    }

private:
    void watch_source() {
        conveyor_.wait_for_source();
        call_.progress->source_released();
    }

    void stage_in(Parts::Place place) {
        const int parts = in_.count(place.slice);
        copy(cargo_.plan.source, cargo_.slices[place.slice].source, place.part, parts, cargo_.job.source,
             *cargo_.staged_source);
        if (++staged_[place.slice] == parts) send_ready();
    }

    void stage_out(Parts::Place place) {
        if (!await(place.slice)) return;
        copy(cargo_.plan.destination, cargo_.slices[place.slice].destination, place.part, out_.count(place.slice),
             *cargo_.staged_destination, cargo_.job.destination);
    }

    void copy(const Side& side, const Band& band, int part, int parts, const FrameView& from, const FrameView& to) {
        if (call_.times == nullptr) return copy_part(side, band, part, parts, from, to);
        const Stopwatch watch;
        copy_part(side, band, part, parts, from, to);
        staging_ms_ += watch.ms();
    }

    void send_ready() {
        const std::lock_guard lock(sending_);
        const int count = cargo_.slices.count();
        while (sent_ < count && !broken_ && staged_[sent_] == in_.count(sent_)) {
            broken_ = true;
            conveyor_.send(sent_);
            broken_ = false;
            if (++sent_ < count || call_.progress == nullptr) continue;
            if (cargo_.staged_source != nullptr) call_.progress->source_released();
            call_.progress->handed_over();
        }
    }

    // One thread at a time asks the GPU, for all. False after a failure.
    bool await(int slice) {
        for (int turn = 0; arrived_ <= slice && !failed_; ++turn) {
            std::unique_lock lock(asking_, std::defer_lock);
            if (turn < kPatience) {
                static_cast<void>(lock.try_lock());
            } else {
                lock.lock();
                const std::lock_guard behind_sender(sending_);
            }
            if (lock && arrived_ <= slice && arrived_ < sent_) {
                conveyor_.wait_for_slice(arrived_);
                ++arrived_;
            } else {
                if (lock) lock.unlock();
                std::this_thread::yield();
            }
        }
        return !failed_;
    }

    const Cargo& cargo_;
    Conveyor& conveyor_;
    const Call& call_;
    Parts in_;
    Parts out_;
    std::array<std::atomic<int>, Slices::kMost> staged_{};  // Parts of each slice.
    std::mutex sending_;
    bool broken_ = false;       // A send has thrown.
    std::atomic<int> sent_{0};  // Slices.
    std::mutex asking_;
    std::atomic<int> arrived_{0};
    std::atomic<double> staging_ms_{0};
    std::atomic<bool> failed_{false};
    std::exception_ptr failure_;
};

}  // namespace

void convey(const Cargo& cargo, Conveyor& conveyor, const Call& call) { Crew(cargo, conveyor, call).run(); }

}  // namespace pixmill::stream
