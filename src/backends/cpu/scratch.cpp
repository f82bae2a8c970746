#include "backends/cpu/scratch.hpp"

namespace pixmill::cpu {

// A thread can still convert after its own objects are gone, as from an exit handler. It then uses the call's.
Scratch::Memory& Scratch::memory() {
    thread_local bool is_gone = false;
    struct ThreadMemory : Memory {
        ~ThreadMemory() { is_gone = true; }
    };
    if (is_gone) return of_this_call_;
    thread_local ThreadMemory of_this_thread;
    return of_this_thread;
}

uint8_t* Scratch::bytes(ptrdiff_t count) {
    auto& buffers = memory().buffers;
    if (next_ == buffers.size()) buffers.emplace_back();
    std::vector<uint8_t>& buffer = buffers[next_++];
    if (std::ssize(buffer) < count + kLineBytes) buffer = std::vector<uint8_t>(count + kLineBytes);
    return buffer.data() + -reinterpret_cast<uintptr_t>(buffer.data()) % kLineBytes;
}

ScratchRows Scratch::rows(ptrdiff_t count, ptrdiff_t row_bytes) {
    // An odd number of lines apart, so that the rows do not compete for the cache's sets.
    const ptrdiff_t stride = (divide_up<ptrdiff_t>(row_bytes + ScratchRows::kMarginBytes, kLineBytes) | 1) * kLineBytes;
    return {bytes(count * stride + ScratchRows::kMarginBytes) + ScratchRows::kMarginBytes, stride};
}

Resampling& Scratch::resampling_like(const Resampling& model) {
    return memory().resamplings[{model.tables.size(), model.planes.size()}];
}

}  // namespace pixmill::cpu
