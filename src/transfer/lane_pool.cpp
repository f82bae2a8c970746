#include "transfer/lane_pool.hpp"

#include <algorithm>
#include <utility>

#include "common/stopwatch.hpp"

namespace pixmill::transfer {
namespace {

// Of one kind in one context. So many keep the bus busy, and each holds whole frames.
constexpr int kMostLanes = 4;

bool serves(const backends::Placement& lane, const backends::Placement& job) {
    return lane.context_id == job.context_id && lane.accesses.source >= job.accesses.source &&
           lane.accesses.destination >= job.accesses.destination;
}

}  // namespace

LanePool::Lease::Lease(LanePool& pool, const backends::Placement& placement, bool may_grow) : pool_(pool) {
    std::list<Entry>& entries = pool.entries_;
    std::unique_lock lock(pool.mutex_);
    while (true) {
        bus_is_shared_ = std::ranges::any_of(entries, [&](const Entry& entry) {
            return entry.busy && entry.placement.context_id == placement.context_id;
        });
        int busy = 0;
        for (entry_ = entries.begin(); entry_ != entries.end(); ++entry_) {
            if (!serves(entry_->placement, placement)) continue;
            if (!std::exchange(entry_->busy, true)) return;
            ++busy;
        }
        if (busy < (may_grow ? kMostLanes : 1)) break;
        const Stopwatch watch;
        pool.returned_.wait(lock);
        waited_ms_ += watch.ms();
    }
    entry_ = entries.insert(entries.end(), Entry{placement});
    lock.unlock();  // Allocating is slow, and must not hold up jobs on other lanes.
    try {
        entry_->lane = pool.converter_.make_lane(placement);
    } catch (...) {
        give_back();
        throw;
    }
}

void LanePool::Lease::give_back() {
    const std::lock_guard lock(pool_.mutex_);
    entry_->busy = false;
    if (!entry_->lane) pool_.entries_.erase(entry_);
    pool_.returned_.notify_all();
}

void LanePool::free_idle() {
    std::list<Entry> idle;  // Freed after the lock is released, since freeing waits for the device.
    const std::lock_guard lock(mutex_);
    for (auto next = entries_.begin(); next != entries_.end();) {
        const auto entry = next++;
        if (!entry->busy) idle.splice(idle.end(), entries_, entry);
    }
}

}  // namespace pixmill::transfer
