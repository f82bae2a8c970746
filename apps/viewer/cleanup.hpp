// For handles of C interfaces that have no destructor of their own.
#pragma once

#include <functional>
#include <vector>

namespace pixmill::view {

// Runs actions when it is destroyed, the last one first.
class Cleanup {
public:
    Cleanup() = default;
    ~Cleanup() {
        for (; !actions_.empty(); actions_.pop_back()) actions_.back()();
    }
    Cleanup(const Cleanup&) = delete;
    Cleanup& operator=(const Cleanup&) = delete;

    void on_exit(std::function<void()> action) { actions_.push_back(std::move(action)); }

private:
    std::vector<std::function<void()>> actions_;
};

}  // namespace pixmill::view
