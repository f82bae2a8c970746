// A fixed set of frames to lend out. Safe from many threads at once.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "pixmill/types.hpp"

namespace pixmill::stream {

class Pool {
public:
    struct Entry {
        std::shared_ptr<std::byte> memory;
        Frame frame;
        bool taken = false;
    };

    explicit Pool(std::vector<Entry> entries) : entries_(std::move(entries)) {}

    // An empty frame if all are taken and `wait` is false.
    Frame acquire(bool wait);

    // Refuses a frame that is not out on loan.
    void release(const void* first_plane);

private:
    std::mutex mutex_;
    std::condition_variable returned_;
    std::vector<Entry> entries_;
};

}  // namespace pixmill::stream
