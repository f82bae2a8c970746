// What the package asks of CUDA itself: to learn when a stream has finished with an array.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace pixmill::python {

class Event {
public:
    explicit Event(void* handle);

    // Also true after a failure, since nothing runs in that context any more.
    [[nodiscard]] bool done() const;
    void wait() const;

private:
    std::unique_ptr<void, void (*)(void*)> handle_;
};

// A stream, in the context where the library runs work on the memory at `address`.
class Stream {
public:
    Stream(uintptr_t handle, int gpu, uintptr_t address);

    [[nodiscard]] std::pair<uintptr_t, uintptr_t> key() const { return {context_, handle_}; }
    void wait() const;

    // Marks the end of the work queued so far, and makes the followers wait for it.
    // Null while a graph is being captured, as nothing runs then.
    [[nodiscard]] std::unique_ptr<Event> record(const std::vector<uintptr_t>& followers) const;

private:
    uintptr_t handle_;
    uintptr_t context_ = 0;
};

// Lets this thread ask about events without spoiling a graph that another thread is capturing.
void ignore_captures();

}  // namespace pixmill::python
