#include "transfer/staging.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "common/stopwatch.hpp"
#include "common/thread_limit.hpp"
#include "common/thread_pool.hpp"

namespace pixmill::transfer {
namespace {

using backends::Access;

// Small enough that all threads share even the first slice, which the bus is waiting for.
constexpr int kPartsPerGrain = 4;

// How often a thread yields before it blocks, since a slice usually arrives sooner than a sleeping thread could wake.
constexpr int kSpinTurns = 2000;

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
    std::array<int, backends::kMostSlices> counts_{};
    int total_ = 0;
    int64_t bytes_ = 0;
};

// Threads take tasks in order, and a task waits only for earlier ones, so it finishes on any number of threads.
class Pipeline {
public:
    Pipeline(const Plan& plan, const backends::LaneJob& work, const Slices& slices, backends::Lane& lane,
             backends::Progress* progress)
        : plan_(plan),
          work_(work),
          slices_(slices),
          lane_(lane),
          progress_(progress),
          staging_(lane.begin(work)),
          in_(slices, &Slice::source, work.accesses.source == Access::staged),
          out_(slices, &Slice::destination, work.accesses.destination == Access::staged) {}

    void run(int most_threads) {
        send_ready();
        const int watchers = work_.awaits_source ? 1 : 0;
        const int first_out = watchers + in_.total();
        const auto threads = std::clamp<int64_t>((in_.bytes() + out_.bytes()) / grain_bytes, 1, most_threads);
        const ThreadPermit permit;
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
        if (work_.times != nullptr) work_.times->staging += staging_ms_;
    }

private:
    void watch_source() {
        lane_.wait_for_source();
        progress_->source_released();
    }

    void stage_in(Parts::Place place) {
        const int parts = in_.count(place.slice);
        copy(plan_.source, slices_[place.slice].source, place.part, parts, work_.job.source, staging_.source);
        if (++staged_[place.slice] == parts) send_ready();
    }

    void stage_out(Parts::Place place) {
        if (!await(place.slice)) return;
        copy(plan_.destination, slices_[place.slice].destination, place.part, out_.count(place.slice),
             staging_.destination, work_.job.destination);
    }

    void copy(const Side& side, const Band& band, int part, int parts, const FrameView& from, const FrameView& to) {
        if (work_.times == nullptr) return copy_part(side, band, part, parts, from, to);
        const Stopwatch watch;
        copy_part(side, band, part, parts, from, to);
        staging_ms_ += watch.ms();
    }

    void send_ready() {
        const std::lock_guard lock(sending_);
        const int count = slices_.count();
        while (sent_ < count && !broken_ && staged_[sent_] == in_.count(sent_)) {
            broken_ = true;
            lane_.send(sent_, slices_[sent_]);
            broken_ = false;
            if (++sent_ < count || progress_ == nullptr) continue;
            if (work_.accesses.source == Access::staged) progress_->source_released();
            progress_->handed_over();
        }
    }

    // Until a slice has reached the staging frame. One thread at a time waits on the GPU for all. False after a
    // failure.
    bool await(int slice) {
        for (int turn = 0; arrived_ <= slice && !failed_; ++turn) {
            std::unique_lock lock(asking_, std::defer_lock);
            if (turn < kSpinTurns) {
                static_cast<void>(lock.try_lock());
            } else {
                lock.lock();
                const std::lock_guard wait_for_sender(sending_);
            }
            if (lock && arrived_ <= slice && arrived_ < sent_) {
                lane_.wait_for_slice(arrived_);
                ++arrived_;
            } else {
                if (lock) lock.unlock();
                std::this_thread::yield();
            }
        }
        return !failed_;
    }

    const Plan& plan_;
    const backends::LaneJob& work_;
    const Slices& slices_;
    backends::Lane& lane_;
    backends::Progress* progress_;
    backends::StagingFrames staging_;
    Parts in_;
    Parts out_;
    std::array<std::atomic<int>, backends::kMostSlices> staged_{};  // Parts of each slice.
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

void run_through_lane(const Plan& plan, const backends::LaneJob& work, const Slices& slices, backends::Lane& lane,
                      int threads, backends::Progress* progress) {
    try {
        Pipeline(plan, work, slices, lane, progress).run(threads);
        lane.finish();
    } catch (...) {
        lane.abandon();
        throw;
    }
}

}  // namespace pixmill::transfer
