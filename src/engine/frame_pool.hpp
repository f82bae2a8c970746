// A fixed set of frames to lend out. Safe from many threads at once, and in a forked child.
#pragma once

#include <memory>
#include <vector>

#include "common/fork.hpp"
#include "common/waitable.hpp"
#include "pixmill/types.hpp"

namespace pixmill::engine {

class FramePool {
public:
    struct Entry {
        std::shared_ptr<std::byte> memory;
        Frame frame;
        bool taken = false;
    };

    explicit FramePool(std::vector<Entry> entries) : entries_(std::move(entries)) {}

    // An empty frame if all are taken and `wait` is false.
    Frame acquire(bool wait);

    // Refuses a frame that is not out on loan.
    void release(const void* first_plane);

private:
    std::mutex& mutex_ = fork_safe_mutex();
    Waitable<unsigned> releases_{0};  // Not a condition variable, whose waiters a child could never wake.
    std::vector<Entry> entries_;
};

}  // namespace pixmill::engine
