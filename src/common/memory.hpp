// Ordinary host memory for frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "common/text.hpp"

namespace pixmill {

// Aligned to 256 bytes, and not cleared.
inline std::shared_ptr<std::byte> allocate_pageable(size_t bytes) {
    static constexpr std::align_val_t kAlignment{256};
    // Rounding a size near the largest up to the alignment would wrap it round.
    void* data = bytes > PTRDIFF_MAX ? nullptr : operator new(bytes, kAlignment, std::nothrow);
    if (data == nullptr) fail(Status::out_of_memory, "out of host memory for ", bytes, " bytes");
    return {static_cast<std::byte*>(data), [](std::byte* memory) { operator delete(memory, kAlignment); }};
}

}  // namespace pixmill
