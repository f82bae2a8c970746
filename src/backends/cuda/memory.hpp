// Memory from the driver. Each piece belongs to the current context, and may be dropped after that has been destroyed.
#pragma once

#include <memory>
#include <utility>

#include "drivers/cuda/driver.hpp"
#include "frame/side.hpp"
#include "frame/view.hpp"

namespace pixmill::cuda {

std::shared_ptr<std::byte> allocate_device(size_t bytes);
std::shared_ptr<std::byte> allocate_pinned(size_t bytes);

// Pins the caller's memory until the result is dropped.
std::shared_ptr<std::byte> register_host(std::byte* data, size_t bytes);

// What the driver knows of an address. The type is `none` for one that it does not know.
struct PointerInfo {
    Result result = kSuccess;
    MemoryType type = MemoryType::none;
    Context context = nullptr;
    int device = -1;
    unsigned managed = 0;
    BufferId buffer = 0;
    DevicePointer start = 0;  // Of the allocation.
    size_t bytes = 0;

    [[nodiscard]] bool is_device_only() const { return type == MemoryType::device && managed == 0; }
};

PointerInfo pointer_info(const void* address);

// The lowest and the highest byte of a plane.
std::pair<const std::byte*, const std::byte*> plane_extent(const Side& side, const FrameView& view, int plane);

// Whether each plane of a host frame lies within one piece of pinned memory, whoever pinned it. Refuses a frame that is
// really in device memory. The driver must be running.
bool is_pinned(const Side& side, const FrameView& view, std::string_view what);

// The context that was current when some memory was allocated, for freeing things in it later. The application may
// destroy the context first, and its handle must then not be used; that shows in the memory being gone.
class OwningContext {
public:
    explicit OwningContext(const void* memory);

    // Does nothing if the context is gone, or belongs to a parent process.
    template <class Action>
    void clean_up(const Action& action) const noexcept {
        if (!is_gone()) clean_up_in(context_, action);
    }

private:
    [[nodiscard]] bool is_gone() const noexcept;

    Context context_ = nullptr;
    const void* memory_;
    BufferId buffer_;
};

}  // namespace pixmill::cuda
