#include "engine/frame_pool.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace pixmill::engine {

Frame FramePool::acquire(bool wait) {
    while (true) {
        std::unique_lock lock(mutex_);
        const auto free = std::ranges::find(entries_, false, &Entry::taken);
        if (free != entries_.end()) {
            free->taken = true;
            return free->frame;
        }
        if (!wait) return {};
        const unsigned seen = releases_;
        lock.unlock();
        releases_.wait(seen);
    }
}

void FramePool::release(const void* first_plane) {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : entries_) {
        if (entry.frame.planes[0] != first_plane) continue;
        if (!entry.taken) refuse("the frame has already been given back to its pool");
        entry.taken = false;
        ++releases_;
        releases_.notify_all();
        return;
    }
    refuse("the frame is not from this pool");
}

}  // namespace pixmill::engine
