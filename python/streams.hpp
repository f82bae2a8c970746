// What the package asks of CUDA itself: where an array lies, and when a stream has finished with it.
// None of these calls disturbs a graph that another thread is capturing.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "drivers/cuda/driver.hpp"

namespace pixmill::python {

class Event {
public:
    // In the current context.
    Event();
    ~Event();
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    // Also true after a failure, since nothing runs in that context any more.
    [[nodiscard]] bool done() const;
    void wait() const;
    [[nodiscard]] cuda::Event get() const { return handle_; }

private:
    cuda::Event handle_ = nullptr;
};

// A stream, in the context where the library runs work on the memory at `address`.
class Stream {
public:
    Stream(uintptr_t handle, int gpu, uintptr_t address);

    [[nodiscard]] std::pair<uintptr_t, uintptr_t> key() const;
    void wait() const;

    // Marks the end of the work queued so far, and makes the followers wait for it.
    // Null while a graph is being captured, as nothing runs then.
    [[nodiscard]] std::unique_ptr<Event> record(const std::vector<uintptr_t>& followers) const;

private:
    cuda::Stream handle_;
    cuda::Context context_ = nullptr;
};

// The index of the GPU that owns the memory. Throws if none does.
int gpu_of(uintptr_t address);

}  // namespace pixmill::python
