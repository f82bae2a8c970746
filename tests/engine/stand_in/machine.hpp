// The stand-in's state. One lock guards all of it.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "drivers/cuda/driver.hpp"
#include "engine/stand_in/control.hpp"
#include "kernel/ir/kernel.hpp"

namespace pixmill::stand_in {

// What a stream has reached, or not yet.
struct Mark {
    bool reached = false;
    double ms = 0;
};

struct Step {
    Work work = Work::other;
    std::function<void()> action{};  // Runs without the lock.
    std::shared_ptr<Mark> awaits{};
    std::shared_ptr<Mark> sets{};
    uint64_t number = 0;
};

struct Allocation {
    size_t bytes;
    cuda::MemoryType type;
    cuda::Context context;
    cuda::BufferId id;
    bool registered;
    bool holds_tables = false;
};

struct Capture {
    bool on_blocking_stream;
    bool spoiled = false;
};

using Allocations = std::map<uint64_t, Allocation>;

// The allocation that holds all of these bytes, or null.
const Allocation* find(const Allocations& all, uint64_t address, size_t bytes);

}  // namespace pixmill::stand_in

// None of these is ever freed, so that any use of a destroyed one is noticed.
struct CUstream_st {
    CUctx_st* context;
    bool destroyed = false;
    std::deque<pixmill::stand_in::Step> steps{};
};

struct CUevent_st {
    CUctx_st* context;
    bool destroyed = false;
    bool keeps_time = false;
    std::shared_ptr<pixmill::stand_in::Mark> mark{};
};

struct CUfunc_st {
    CUctx_st* context;
    pixmill::kernel::Kernel kernel;
};

struct CUarray_st {
    CUctx_st* context;
    bool destroyed = false;
    pixmill::cuda::ArrayShape shape{};
    size_t pitch = 0;
    std::vector<std::byte> texels{};
    std::vector<CUarray_st*> planes{};  // Of a planar array.

    // Null unless all these bytes lie in the row.
    std::byte* at(size_t byte, size_t row, size_t bytes) {
        return !destroyed && row < shape.height && byte + bytes <= pitch ? &texels[row * pitch + byte] : nullptr;
    }
};

struct CUctx_st {
    int device = 0;
    pixmill::cuda::ContextId id = 0;
    bool destroyed = false;
    bool lost = false;
    int handles = 0;  // Streams, events, arrays and surfaces.
    CUstream_st legacy{this};
};

namespace pixmill::stand_in {

struct Machine {
    using Lock = std::unique_lock<std::mutex>;

    static Machine& get();

    void start(Lock& lock);
    void enqueue(CUstream_st& stream, Step step);
    void wait_until_idle(Lock& lock, const CUctx_st& context);

    std::mutex mutex;
    std::condition_variable changed;
    int version = 12040;
    bool started = false;
    std::array<cuda::Context, kDevices> primaries{};
    std::list<CUctx_st> contexts;
    std::list<CUstream_st> streams;
    std::list<CUevent_st> events;
    std::list<CUfunc_st> functions;
    std::list<CUarray_st> arrays;
    std::map<cuda::Surface, CUarray_st*> surfaces;
    Allocations allocations;
    uint64_t last_number = 0;  // Of anything.
    std::set<Work> held;
    Counts counts;
    int calls_before_fault = -1;
    int fault = 0;
    std::string faulty_symbol;
    int kernels_before_loss = -1;
    bool miscomputes = false;
    std::optional<Capture> capture;

private:
    [[nodiscard]] CUstream_st* next_stream() const;
    void run_streams();

    std::set<CUstream_st*> busy_;
};

// A failure that a call returns.
struct Refusal {
    cuda::Result result;
};

// With the lock held.
[[noreturn]] void misuse(const std::string& what);

}  // namespace pixmill::stand_in
