#include "engine/memory.hpp"

#include <new>

#include "backends/cuda/memory.hpp"
#include "common/text.hpp"

namespace pixmill::stream {

std::shared_ptr<std::byte> allocate_pageable(size_t bytes) {
    static constexpr std::align_val_t kAlignment{256};
    // Rounding a size near the largest up to the alignment would wrap it round.
    void* data = bytes > PTRDIFF_MAX ? nullptr : operator new(bytes, kAlignment, std::nothrow);
    if (data == nullptr) fail(Status::out_of_memory, "out of host memory for ", bytes, " bytes");
    return {static_cast<std::byte*>(data), [](std::byte* memory) { operator delete(memory, kAlignment); }};
}

std::shared_ptr<std::byte> allocate(Storage storage, int device, size_t bytes) {
    if (storage == Storage::pageable) return allocate_pageable(bytes);
    const cuda::ContextScope scope(cuda::primary_context(device));
    return storage == Storage::pinned ? cuda::allocate_pinned(bytes) : cuda::allocate_device(bytes);
}

}  // namespace pixmill::stream
