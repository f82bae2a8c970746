// The lanes of one plan on one back end, made on demand and used again. Safe from many threads at once.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "backends/backend.hpp"

namespace pixmill::transfer {

class LanePool {
    struct Entry {
        backends::Placement placement;
        bool busy = true;
        std::unique_ptr<backends::Lane> lane{};
    };

public:
    // Holds a lane that fits the placement. If all such lanes are busy, it makes another, or waits if there are enough
    // or the pool may not grow.
    class Lease {
    public:
        Lease(LanePool& pool, const backends::Placement& placement, bool may_grow);
        ~Lease() { give_back(); }
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;

        [[nodiscard]] backends::Lane& lane() const { return *entry_->lane; }
        [[nodiscard]] double waited_ms() const { return waited_ms_; }

        // Whether another lane of the same context was busy when this one was taken.
        [[nodiscard]] bool bus_is_shared() const { return bus_is_shared_; }

    private:
        void give_back();

        LanePool& pool_;
        std::list<Entry>::iterator entry_;
        double waited_ms_ = 0;
        bool bus_is_shared_ = false;
    };

    // The converter outlives the pool.
    explicit LanePool(const backends::Converter& converter) : converter_(converter) {}

    void free_idle();

private:
    const backends::Converter& converter_;
    std::mutex mutex_;
    std::condition_variable returned_;
    std::list<Entry> entries_;
};

}  // namespace pixmill::transfer
