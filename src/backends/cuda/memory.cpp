#include "backends/cuda/memory.hpp"

#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

struct Identity {
    bool answered = false;
    MemoryType type = MemoryType::none;
    BufferId buffer = 0;
};

Identity identify(const void* address) {
    Identity found;
    std::array attributes{PointerAttribute::memory_type, PointerAttribute::buffer_id};
    std::array<void*, 2> answers{&found.type, &found.buffer};
    found.answered = driver().pointer_attributes(attributes.size(), attributes.data(), answers.data(),
                                                 device_pointer(address)) == kSuccess;
    return found;
}

std::shared_ptr<std::byte> own(void* memory, void (*release)(std::byte*)) {
    return {static_cast<std::byte*>(memory),
            [release, home = Home(memory)](std::byte* data) { home.clean_up([&] { release(data); }); }};
}

}  // namespace

Home::Home(const void* memory) noexcept : memory_(memory), buffer_(identify(memory).buffer) {
    driver().context_current(&context_);
}

bool Home::is_gone() const noexcept {
    const Identity now = identify(memory_);
    return now.answered && (now.type == MemoryType::none || now.buffer != buffer_);
}

std::shared_ptr<std::byte> allocate_device(size_t bytes) {
    DevicePointer memory = 0;
    check(driver().allocate(&memory, bytes), concat("allocating ", bytes, " bytes on the device"));
    return own(address_of(memory), [](std::byte* data) { driver().free(device_pointer(data)); });
}

std::shared_ptr<std::byte> allocate_pinned(size_t bytes) {
    void* memory = nullptr;
    check(driver().allocate_host(&memory, bytes, kHostPortable | kHostMapped),
          concat("allocating ", bytes, " bytes of pinned memory"));
    return own(memory, [](std::byte* data) { driver().free_host(data); });
}

std::shared_ptr<std::byte> register_host(std::byte* data, size_t bytes) {
    check(driver().register_host(data, bytes, kHostPortable | kHostMapped), concat("pinning ", bytes, " bytes"));
    return own(data, [](std::byte* pinned) { driver().unregister_host(pinned); });
}

bool is_pinned(const Side& side, const FrameView& view) {
    for (int index = 0; side.format != nullptr && index < side.format->plane_count; ++index) {
        const Plane& plane = side.format->planes[index];
        const std::byte* top = view[index].data;
        const std::byte* bottom = view[index].row(plane.rows(side.height) - 1);
        const Identity first = identify(top < bottom ? top : bottom);
        if (!first.answered || first.type != MemoryType::host) return false;
        const Identity last = identify((top < bottom ? bottom : top) + plane.row_bytes(side.width) - 1);
        if (last.type != MemoryType::host || last.buffer != first.buffer) return false;
    }
    return true;
}

}  // namespace pixmill::cuda
