#include "streams.hpp"

#include <array>

#include "frames.hpp"

namespace pixmill::python {
namespace {

using cuda::check;
using cuda::driver;

struct Owner {
    cuda::MemoryType type = cuda::MemoryType::none;
    cuda::Context context = nullptr;  // Memory from a pool has none.
    int gpu = -1;

    explicit Owner(uintptr_t address) {
        using Attribute = cuda::PointerAttribute;
        std::array attributes{Attribute::memory_type, Attribute::context, Attribute::device};
        std::array<void*, 3> answers{&type, &context, &gpu};
        check(driver().pointer_attributes(attributes.size(), attributes.data(), answers.data(), address),
              "asking who owns an array");
    }
};

// The current context if it is on that GPU, and otherwise the GPU's primary one.
cuda::Context context_on(int gpu) {
    cuda::Context current = nullptr;
    int current_gpu = -1;
    check(driver().context_current(&current), "asking for the current context");
    if (current != nullptr) check(driver().context_device(&current_gpu), "asking for the context's device");
    return current_gpu == gpu ? current : cuda::primary_context(gpu);
}

}  // namespace

Event::Event() { check(driver().event_create(&handle_, cuda::kEventDisableTiming), "making an event"); }

Event::~Event() {
    if (cuda::driver_is_running()) driver().event_destroy(handle_);  // In a forked child it is not.
}

bool Event::done() const {
    static const auto query = reinterpret_cast<cuda::Result (*)(cuda::Event)>(cuda::driver_symbol("cuEventQuery"));
    const cuda::RelaxedCaptureMode relaxed;
    return query(handle_) != cuda::kNotReady;
}

void Event::wait() const {
    const cuda::RelaxedCaptureMode relaxed;
    check(driver().event_synchronize(handle_), "waiting for an event");
}

Stream::Stream(uintptr_t handle, int gpu, uintptr_t address) : handle_(pointer_to<CUstream_st>(handle)) {
    if (handle > cuda::kPerThreadStream) {
        check(driver().stream_context(handle_, &context_), "asking for the stream's context");
    } else {
        context_ = Owner(address).context;
    }
    if (context_ == nullptr) context_ = context_on(gpu);
}

std::pair<uintptr_t, uintptr_t> Stream::key() const {
    return {reinterpret_cast<uintptr_t>(context_), reinterpret_cast<uintptr_t>(handle_)};
}

void Stream::wait() const {
    const cuda::ContextScope scope(context_);
    check(driver().stream_synchronize(handle_), "waiting for a stream");
}

std::unique_ptr<Event> Stream::record(const std::vector<uintptr_t>& followers) const {
    const cuda::ContextScope scope(context_);
    int capturing = 0;
    check(driver().stream_is_capturing(handle_, &capturing), "asking whether a stream is being captured");
    if (capturing != 0) return nullptr;
    auto event = std::make_unique<Event>();
    check(driver().event_record(event->get(), handle_), "recording an event");
    for (const uintptr_t follower : followers) {
        check(driver().stream_wait_event(pointer_to<CUstream_st>(follower), event->get(), 0), "ordering two streams");
    }
    return event;
}

int gpu_of(uintptr_t address) {
    const Owner owner(address);
    if (owner.type != cuda::MemoryType::none) return owner.gpu;
    throw Error(Status::invalid_argument,
                "the array claims to be CUDA memory, but the driver does not know its address");
}

}  // namespace pixmill::python
