#include "backends/cuda/ownership.hpp"

#include <array>

#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

struct Owner {
    Context context = nullptr;  // Memory from a pool or mapped by hand has none.
    int device = -1;
};

// A kernel that follows a wild pointer ends its whole context, so the likely mistake is caught here.
void find_owner(const FrameView& view, std::string_view what, Owner& owner) {
    for (int plane = 0; plane < kMaxPlanes && view[plane].data != nullptr; ++plane) {
        Owner found;
        MemoryType type = MemoryType::none;
        std::array attributes{PointerAttribute::memory_type, PointerAttribute::context, PointerAttribute::device};
        std::array<void*, 3> answers{&type, &found.context, &found.device};
        check(driver().pointer_attributes(attributes.size(), attributes.data(), answers.data(),
                                          device_pointer(view[plane].data)),
              "asking who owns a frame");
        if (type == MemoryType::none) {
            refuse("plane ", plane, " of the ", what,
                   " is marked as CUDA memory, but the driver does not know its address");
        }
        if (owner.device < 0 || type == MemoryType::device) owner = found;
    }
}

// Null, CU_STREAM_LEGACY and CU_STREAM_PER_THREAD stand for a stream of whichever context is current.
bool is_default(Stream stream) { return reinterpret_cast<uintptr_t>(stream) <= 2; }

}  // namespace

Context context_for(const Job& job, Stream stream) {
    Owner owner;
    if (job.source_memory == Memory::cuda) find_owner(job.source, "source", owner);
    if (job.destination_memory == Memory::cuda) find_owner(job.destination, "destination", owner);
    Context context = owner.context;
    if (!is_default(stream)) check(driver().stream_context(stream, &context), "asking for the stream's context");
    if (context != nullptr) return context;

    int current_device = -1;
    check(driver().context_current(&context), "asking for the current context");
    if (context != nullptr) check(driver().context_device(&current_device), "asking for the context's device");
    return current_device == owner.device ? context : primary_context(owner.device);
}

}  // namespace pixmill::cuda
