#include "bench/host_platform.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "bench/machine.hpp"

namespace pixmill::bench {
namespace {

constexpr size_t kPage = 4096;

}  // namespace

// Threads that each take an equal share of a copy. The caller is one of them.
class HostPlatform::Copiers {
public:
    explicit Copiers(int threads) : shares_(threads) {}

    ~Copiers() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        started_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    void copy(std::byte* to, const std::byte* from, size_t bytes) {
        std::unique_lock lock(mutex_);
        while (workers_.size() + 1 < shares_) workers_.emplace_back(&Copiers::serve, this, workers_.size() + 1);
        to_ = to;
        from_ = from;
        bytes_ = bytes;
        busy_ = workers_.size();
        ++copies_;
        lock.unlock();
        started_.notify_all();
        copy_share(0);
        lock.lock();
        finished_.wait(lock, [&] { return busy_ == 0; });
    }

private:
    void serve(size_t share) {
        std::unique_lock lock(mutex_);
        for (size_t done = 0;; ++done) {
            started_.wait(lock, [&] { return stopping_ || copies_ > done; });
            if (stopping_) return;
            lock.unlock();
            copy_share(share);
            lock.lock();
            if (--busy_ == 0) finished_.notify_one();
        }
    }

    void copy_share(size_t share) const {
        const size_t each = (bytes_ / shares_ / kPage + 1) * kPage;
        const size_t start = std::min(share * each, bytes_);
        std::memcpy(to_ + start, from_ + start, std::min(each, bytes_ - start));
    }

    size_t shares_;
    std::vector<std::thread> workers_;
    std::mutex mutex_;
    std::condition_variable started_;
    std::condition_variable finished_;
    std::byte* to_ = nullptr;
    const std::byte* from_ = nullptr;
    size_t bytes_ = 0;
    size_t copies_ = 0;
    size_t busy_ = 0;
    bool stopping_ = false;
};

HostPlatform::HostPlatform(int threads) : threads_(threads), copiers_(std::make_unique<Copiers>(threads)) {}

HostPlatform::~HostPlatform() = default;

size_t HostPlatform::cache_bytes() const { return cpu_cache_bytes(); }

std::string HostPlatform::method() const {
    return "host frames, timed by the wall clock in turns with memcpy on " + std::to_string(threads_) +
           (threads_ == 1 ? " thread" : " threads");
}

Buffer HostPlatform::allocate(size_t bytes) {
    constexpr std::align_val_t kAlignment{kPage};
    return {static_cast<std::byte*>(::operator new(bytes, kAlignment)),
            [](std::byte* data) { ::operator delete(data, kAlignment); }};
}

void HostPlatform::set(std::byte* to, std::byte value, size_t bytes) {
    std::memset(to, static_cast<int>(value), bytes);
}

void HostPlatform::transfer(std::byte* to, const std::byte* from, size_t bytes) { std::memcpy(to, from, bytes); }

void HostPlatform::copy(std::byte* to, const std::byte* from, size_t bytes) { copiers_->copy(to, from, bytes); }

void HostPlatform::convert(const Converter& converter, std::span<const Frame> sources,
                           std::span<const Frame> destinations) {
    for (size_t index = 0; index < destinations.size(); ++index) converter(sources[index], destinations[index]);
}

double HostPlatform::time(const Step& step, int repeats) {
    const Stopwatch watch;
    for (int repeat = 0; repeat < repeats; ++repeat) step();
    return watch.ms();
}

}  // namespace pixmill::bench
