// The streams, events and buffers that carry a host frame through a GPU. Made once and used again.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <vector>

#include "backends/cuda/memory.hpp"
#include "transfer/slices.hpp"

namespace pixmill::cuda {

// What one end of a job needs. Each has all that the one before has.
enum class Transport {
    none,    // It is device memory, or a fill's source.
    copied,  // Pinned memory: a frame on the device.
    staged,  // Pageable memory: a pinned frame too.
};

struct Needs {
    Transport source;
    Transport destination;
};

enum Phase { kUpload, kConvert, kDownload, kStages };

// For one job at a time, in the context that was current at its making.
class Lane {
public:
    struct Buffers {
        std::shared_ptr<std::byte> device;
        std::shared_ptr<std::byte> pinned;
    };

    Lane(const Plan& plan, Needs needs);
    ~Lane() { destroy(); }
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;

    [[nodiscard]] const Buffers& source() const { return source_; }
    [[nodiscard]] const Buffers& destination() const { return destination_; }
    [[nodiscard]] Stream stream(Phase stage) const { return streams_[stage]; }

    // A wait takes an event as it stands, so this one serves every hand-over between streams.
    [[nodiscard]] Event link() const { return events_[0]; }
    [[nodiscard]] Event source_read() const { return events_[1]; }
    [[nodiscard]] Event downloaded(int slice) const { return events_[2 + slice]; }

    // Keeps a time. Made at first use.
    Event clock(int index);

private:
    void destroy() noexcept;

    std::shared_ptr<std::byte> token_;
    Home home_;
    Buffers source_;
    Buffers destination_;
    std::array<Stream, kStages> streams_{};
    std::array<Event, 2 + stream::Slices::kMost> events_{};
    std::vector<Event> clocks_;
};

// A converter's lanes, in all contexts. Safe from many threads at once.
class Lanes {
    struct Entry {
        ContextId context;
        Needs needs;
        bool busy = true;
        std::unique_ptr<Lane> lane{};
    };

public:
    // A lane in the current context. Waits if enough are at work already or, with `warm_only`, if any is.
    class Lease {
    public:
        Lease(Lanes& lanes, Needs needs, bool warm_only);
        ~Lease() { give_back(); }
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;

        [[nodiscard]] Lane& lane() const { return *entry_->lane; }
        [[nodiscard]] double waited_ms() const { return waited_ms_; }

        // Whether another lane of the context was at work when this one was taken.
        [[nodiscard]] bool crowded() const { return crowded_; }

    private:
        void give_back();

        Lanes& lanes_;
        std::list<Entry>::iterator entry_;
        double waited_ms_ = 0;
        bool crowded_ = false;
    };

    // The plan outlives this.
    explicit Lanes(const Plan& plan) : plan_(plan) {}

    void free_idle();

private:
    const Plan& plan_;
    std::mutex mutex_;
    std::condition_variable returned_;
    std::list<Entry> entries_;
};

}  // namespace pixmill::cuda
