#include "backends/cuda/lanes.hpp"

#include <algorithm>
#include <utility>

#include "common/stopwatch.hpp"
#include "frame/packing.hpp"

namespace pixmill::cuda {
namespace {

// Of one kind in one context. So many keep the bus busy, and each holds whole frames.
constexpr int kMostLanes = 4;

Lane::Buffers make_buffers(const Side& side, Transport transport) {
    const auto bytes = static_cast<size_t>(stream::Packing(side).bytes());
    return {transport == Transport::none ? nullptr : allocate_device(bytes),
            transport == Transport::staged ? allocate_pinned(bytes) : nullptr};
}

}  // namespace

Lane::Lane(const Plan& plan, Needs needs)
    : token_(allocate_device(1)),
      home_(token_.get()),
      source_(make_buffers(plan.source, needs.source)),
      destination_(make_buffers(plan.destination, needs.destination)) {
    try {
        for (Stream& stream : streams_) check(driver().stream_create(&stream, kStreamNonBlocking), "creating a stream");
        for (Event& event : events_) check(driver().event_create(&event, kEventDisableTiming), "creating an event");
    } catch (...) {
        destroy();
        throw;
    }
}

Event Lane::clock(int index) {
    if (index >= std::ssize(clocks_)) clocks_.resize(index + 1);
    if (clocks_[index] == nullptr) check(driver().event_create(&clocks_[index], 0), "creating an event");
    return clocks_[index];
}

void Lane::destroy() noexcept {
    home_.clean_up([&] {
        const auto destroy_all = [](const auto& handles, auto call) {
            for (const auto handle : handles) {
                if (handle != nullptr) call(handle);
            }
        };
        destroy_all(clocks_, driver().event_destroy);
        destroy_all(events_, driver().event_destroy);
        destroy_all(streams_, driver().stream_destroy);
    });
}

Lanes::Lease::Lease(Lanes& lanes, Needs needs, bool warm_only) : lanes_(lanes) {
    ContextId context = 0;
    check(driver().context_id(nullptr, &context), "asking for the current context");
    std::unique_lock lock(lanes.mutex_);
    while (true) {
        crowded_ = std::any_of(lanes.entries_.begin(), lanes.entries_.end(),
                               [&](const Entry& entry) { return entry.busy && entry.context == context; });
        int busy = 0;
        for (entry_ = lanes.entries_.begin(); entry_ != lanes.entries_.end(); ++entry_) {
            const Needs has = entry_->needs;
            if (entry_->context != context || has.source < needs.source || has.destination < needs.destination)
                continue;
            if (!std::exchange(entry_->busy, true)) return;
            ++busy;
        }
        if (busy < (warm_only ? 1 : kMostLanes)) break;
        const Stopwatch watch;
        lanes.returned_.wait(lock);
        waited_ms_ += watch.ms();
    }
    entry_ = lanes.entries_.insert(lanes.entries_.end(), Entry{context, needs});
    lock.unlock();
    try {
        entry_->lane = std::make_unique<Lane>(lanes.plan_, needs);
    } catch (...) {
        give_back();
        throw;
    }
}

void Lanes::Lease::give_back() {
    const std::lock_guard lock(lanes_.mutex_);
    entry_->busy = false;
    if (!entry_->lane) lanes_.entries_.erase(entry_);
    lanes_.returned_.notify_all();
}

void Lanes::free_idle() {
    std::list<Entry> idle;  // Freed after the lock is let go, since freeing waits for the device.
    const std::lock_guard lock(mutex_);
    for (auto next = entries_.begin(); next != entries_.end();) {
        const auto entry = next++;
        if (!entry->busy) idle.splice(idle.end(), entries_, entry);
    }
}

}  // namespace pixmill::cuda
