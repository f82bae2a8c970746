#include "engine/pool.hpp"

#include "common/text.hpp"

namespace pixmill::stream {

Frame Pool::acquire(bool wait) {
    std::unique_lock lock(mutex_);
    while (true) {
        for (Entry& entry : entries_) {
            if (entry.taken) continue;
            entry.taken = true;
            return entry.frame;
        }
        if (!wait) return {};
        returned_.wait(lock);
    }
}

void Pool::release(const void* first_plane) {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : entries_) {
        if (entry.frame.planes[0] != first_plane) continue;
        if (!entry.taken) refuse("the frame has already been given back to its pool");
        entry.taken = false;
        returned_.notify_one();
        return;
    }
    refuse("the frame is not from this pool");
}

}  // namespace pixmill::stream
