// Memory from the driver. Each piece belongs to the current context, and may be dropped after that has been destroyed.
#pragma once

#include <memory>

#include "drivers/cuda/driver.hpp"
#include "plan/plan.hpp"

namespace pixmill::cuda {

std::shared_ptr<std::byte> allocate_device(size_t bytes);
std::shared_ptr<std::byte> allocate_pinned(size_t bytes);

// Pins the caller's memory until the result is dropped.
std::shared_ptr<std::byte> register_host(std::byte* data, size_t bytes);

// Whether each plane lies within one piece of pinned memory, whoever pinned it. The driver must be running.
bool is_pinned(const Side& side, const FrameView& view);

// Cleans up in the context that was current at its making, unless that has been destroyed and all in it with it.
// A destroyed context's handle must not be used, so the context is known by a piece of its memory.
class Home {
public:
    explicit Home(const void* memory) noexcept;

    template <class Action>
    void clean_up(const Action& action) const noexcept {
        if (is_gone() || driver().context_push(context_) != kSuccess) return;
        action();
        Context left = nullptr;
        driver().context_pop(&left);
    }

private:
    [[nodiscard]] bool is_gone() const noexcept;

    Context context_ = nullptr;
    const void* memory_;
    BufferId buffer_;
};

}  // namespace pixmill::cuda
