// The calls of pixmill/stream.h for memory and pools.
#include <map>

#include "api/guard.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/provider.hpp"
#include "engine/frame_pool.hpp"
#include "pixmill/pixmill.hpp"

using namespace pixmill;
using namespace pixmill::api;

struct pixmill_pool : engine::FramePool {
    using FramePool::FramePool;
};

namespace {

constexpr int kUsualFrames = 4;

// What the caller has allocated or registered, by address.
class Allocations {
public:
    void add(const std::shared_ptr<std::byte>& memory) {
        const std::lock_guard lock(mutex_);
        held_.emplace(memory.get(), memory);
    }

    std::shared_ptr<std::byte> take(void* data) {
        const std::lock_guard lock(mutex_);
        const auto entry = held_.extract(data);
        if (entry.empty()) refuse("pixmill has not allocated or registered memory that starts at this address");
        return std::move(entry.mapped());
    }

    [[nodiscard]] bool has(void* data) {
        const std::lock_guard lock(mutex_);
        return held_.contains(data);
    }

private:
    std::mutex& mutex_ = fork_safe_mutex();
    std::map<void*, std::shared_ptr<std::byte>> held_;
};

Allocations& allocations() {
    return made_once([] { return Allocations(); });
}

Storage checked_storage(pixmill_storage given, int device) {
    const auto storage = read_enum<Storage>(given, "pixmill_storage");
    if (storage != Storage::pageable) cuda::provider().device(device);
    return storage;
}

std::shared_ptr<std::byte> allocate(Storage storage, int device, size_t bytes) {
    if (storage == Storage::pageable) return allocate_pageable(bytes);
    const cuda::ContextScope scope(cuda::primary_context(device));
    return storage == Storage::pinned ? cuda::allocate_pinned(bytes) : cuda::allocate_device(bytes);
}

}  // namespace

pixmill_status pixmill_memory_allocate(pixmill_storage storage, int32_t device, size_t bytes, void** data) {
    return guarded([&] {
        required(data, "place for the memory") = nullptr;
        if (bytes == 0) refuse("an allocation needs at least one byte");
        const auto memory = allocate(checked_storage(storage, device), device, bytes);
        allocations().add(memory);
        *data = memory.get();
    });
}

pixmill_status pixmill_memory_register(void* data, size_t bytes, int32_t device) {
    return guarded([&] {
        std::byte* start = &required(static_cast<std::byte*>(data), "buffer");
        if (bytes == 0) refuse("a buffer to register needs at least one byte");
        if (allocations().has(data)) refuse("pixmill has already allocated or registered this buffer");
        cuda::provider().device(device);
        const cuda::ContextScope scope(cuda::primary_context(device));
        allocations().add(cuda::register_host(start, bytes));
    });
}

pixmill_status pixmill_memory_release(void* data) {
    return guarded([&] {
        if (data != nullptr) allocations().take(data);
    });
}

pixmill_status pixmill_pool_create(const pixmill_image* image, const pixmill_pool_options* options,
                                   pixmill_pool** pool) {
    return guarded([&] {
        required(pool, "place for the pool") = nullptr;
        const auto given = options == nullptr ? pixmill_pool_options{} : read_struct(options, "pool options struct");
        if (given.frames < 0) refuse("the pool's frame count ", given.frames, " is negative");
        auto layout = PIXMILL_INIT(pixmill_layout);
        detail::check(pixmill_image_layout(image, given.strides, &layout));
        const Storage storage = checked_storage(given.storage, given.device);
        const pixmill_memory memory = storage == Storage::cuda ? PIXMILL_MEMORY_CUDA : PIXMILL_MEMORY_HOST;
        std::vector<engine::FramePool::Entry> entries;
        while (std::ssize(entries) < (given.frames == 0 ? kUsualFrames : given.frames)) {
            auto& entry = entries.emplace_back();
            entry.memory = allocate(storage, given.device, layout.frame_bytes);
            detail::check(pixmill_frame_wrap(image, entry.memory.get(), given.strides, memory, &entry.frame));
        }
        *pool = new pixmill_pool(std::move(entries));
    });
}

void pixmill_pool_destroy(pixmill_pool* pool) { delete pool; }

pixmill_status pixmill_pool_acquire(pixmill_pool* pool, int32_t wait, pixmill_frame* frame) {
    return guarded([&] {
        checked_size(frame, "frame");  // Before one is taken that could not be handed over.
        write_struct<pixmill_frame>(frame, required(pool, "pool").acquire(wait != 0), "frame");
    });
}

pixmill_status pixmill_pool_release(pixmill_pool* pool, const pixmill_frame* frame) {
    return guarded([&] { required(pool, "pool").release(read_struct(frame, "frame").planes[0]); });
}
