// The C++ layer over stream.h, which documents each call. pixmill.hpp includes it.
#pragma once

#include <optional>
#include <utility>

#include "pixmill/pixmill.hpp"
#include "pixmill/stream.h"

namespace pixmill::inline PIXMILL_CPP_VERSION {

enum class Storage : int32_t {
    pageable = PIXMILL_STORAGE_PAGEABLE,
    pinned = PIXMILL_STORAGE_PINNED,
    cuda = PIXMILL_STORAGE_CUDA,
};

constexpr auto names(Storage) { return std::to_array<std::string_view>({"pageable", "pinned", "cuda"}); }

// Memory from pixmill, or a buffer of the caller's that stays pinned for as long as this lives.
// Any thread may destroy it. A forked child can use only pageable memory, but can destroy any.
class Buffer {
public:
    Buffer() = default;

    explicit Buffer(size_t bytes, Storage storage = Storage::pageable, int device = 0) : size_(bytes) {
        void* data = nullptr;
        detail::check(pixmill_memory_allocate(static_cast<pixmill_storage>(storage), device, bytes, &data));
        data_.reset(static_cast<std::byte*>(data));
    }

    [[nodiscard]] static Buffer registered(std::span<std::byte> bytes, int device = 0) {
        detail::check(pixmill_memory_register(bytes.data(), bytes.size(), device));
        Buffer buffer;
        buffer.data_.reset(bytes.data());
        buffer.size_ = bytes.size();
        return buffer;
    }

    [[nodiscard]] std::byte* data() const noexcept { return data_.get(); }
    [[nodiscard]] size_t size() const noexcept { return data_ ? size_ : 0; }

private:
    struct Release {
        void operator()(std::byte* data) const noexcept { pixmill_memory_release(data); }
    };

    std::unique_ptr<std::byte, Release> data_;
    size_t size_ = 0;
};

// A frame that goes back to its pool when destroyed, and keeps the pool alive until then.
// Any thread may destroy it. In a forked child it goes back to the child's copy of the pool.
class PooledFrame : public Frame {
public:
    PooledFrame() = default;
    PooledFrame(PooledFrame&& other) noexcept { swap(other); }
    PooledFrame& operator=(PooledFrame other) noexcept {
        swap(other);
        return *this;
    }
    ~PooledFrame() {
        if (pool_) pixmill_pool_release(pool_.get(), this);
    }

private:
    friend class FramePool;

    void swap(PooledFrame& other) noexcept {
        std::swap<Frame>(*this, other);
        pool_.swap(other.pool_);
    }

    std::shared_ptr<pixmill_pool> pool_;
};

struct PoolOptions {
    int frames = 0;
    Storage storage = Storage::pageable;
    int device = 0;
    Strides strides{};
};

// Copies share one pool, which many threads may use at once. A forked child has its own, with the same frames taken.
class FramePool {
public:
    explicit FramePool(const Image& image, const PoolOptions& options = {}) {
        const auto described = detail::to_c(image);
        auto settings = PIXMILL_INIT(pixmill_pool_options);
        settings.frames = options.frames;
        settings.storage = static_cast<pixmill_storage>(options.storage);
        settings.device = options.device;
        for (size_t plane = 0; plane < PIXMILL_MAX_PLANES; ++plane) settings.strides[plane] = options.strides[plane];
        pixmill_pool* created = nullptr;
        detail::check(pixmill_pool_create(&described, &settings, &created));
        handle_.reset(created, pixmill_pool_destroy);
    }

    // Waits while all the frames are taken.
    [[nodiscard]] PooledFrame acquire() const { return take(true); }

    [[nodiscard]] std::optional<PooledFrame> try_acquire() const {
        PooledFrame frame = take(false);
        if (!frame.pool_) return std::nullopt;
        return frame;
    }

private:
    [[nodiscard]] PooledFrame take(bool wait) const {
        PooledFrame frame;
        detail::check(pixmill_pool_acquire(handle_.get(), wait ? 1 : 0, &frame));
        if (frame.planes[0] != nullptr) frame.pool_ = handle_;
        return frame;
    }

    std::shared_ptr<pixmill_pool> handle_;
};

using QueueInfo = pixmill_queue_info;

// A submitted conversion. It may outlive its queue, and need not be kept.
// Many threads may use one at once. In a forked child it throws Status::unavailable, as its queue does.
class QueuedJob {
public:
    QueuedJob() = default;

    void wait_source_released() const { detail::check(pixmill_queue_wait_source_released(queue_.get(), number_)); }
    void wait() const { detail::check(pixmill_queue_wait(queue_.get(), number_)); }

    // These two do not wait, and are true of a failed job too.
    [[nodiscard]] bool source_released() const { return describe(queue_.get()).source_released >= number_; }
    [[nodiscard]] bool finished() const { return describe(queue_.get()).finished >= number_; }

    [[nodiscard]] uint64_t number() const noexcept { return number_; }

private:
    friend class Queue;

    static QueueInfo describe(const pixmill_queue* queue) {
        auto info = PIXMILL_INIT(pixmill_queue_info);
        detail::check(pixmill_queue_describe(queue, &info));
        return info;
    }

    std::shared_ptr<pixmill_queue> queue_;
    pixmill_job number_ = 0;
};

struct QueueOptions {
    int depth = 0;
    std::vector<int32_t> devices{};
};

// Destroying a queue finishes its jobs, so declare it after their frames. Call finish() to learn of a failure.
// Many threads may use one at once, and exit waits for its jobs. In a forked child it can only be destroyed.
class Queue {
public:
    explicit Queue(const Converter& converter, const QueueOptions& options = {}) {
        const pixmill_queue_options settings{sizeof(pixmill_queue_options), options.depth,
                                             static_cast<int32_t>(options.devices.size()), options.devices.data()};
        pixmill_queue* created = nullptr;
        detail::check(pixmill_queue_create(converter.get(), &settings, &created));
        handle_.reset(created, pixmill_queue_destroy);
    }

    Queue(Queue&&) noexcept = default;
    Queue& operator=(Queue other) noexcept {
        handle_.swap(other.handle_);
        return *this;
    }
    ~Queue() {
        if (handle_) pixmill_queue_wait(handle_.get(), 0);
    }

    // Waits while the queue is full.
    QueuedJob submit(const Frame& source, const Frame& destination) {
        QueuedJob job;
        detail::check(pixmill_queue_submit(handle_.get(), &source, &destination, &job.number_));
        job.queue_ = handle_;
        return job;
    }

    // Waits for all that was submitted so far.
    void finish() { detail::check(pixmill_queue_wait(handle_.get(), 0)); }

    [[nodiscard]] QueueInfo info() const { return QueuedJob::describe(handle_.get()); }

private:
    std::shared_ptr<pixmill_queue> handle_;
};

}  // namespace pixmill::inline PIXMILL_CPP_VERSION
