#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "messages/errors.hpp"
#include "messages/print.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {
namespace {

// Adds its lifetime to a sum of seconds.
class Stopwatch {
public:
    explicit Stopwatch(double& seconds) : seconds_(seconds) {}
    ~Stopwatch() { seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    double& seconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Slots that one thread fills and another empties, in order. Either may close it; filled slots can still be emptied.
template <class Slot>
class Ring {
public:
    explicit Ring(size_t slots) : slots_(slots) {}

    // Each waits, and returns null once there will be no such slot.
    Slot* next_free() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || filled_ - emptied_ < slots_.size(); });
        return closed_ ? nullptr : &slots_[filled_ % slots_.size()];
    }
    Slot* next_filled() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || filled_ > emptied_; });
        return filled_ > emptied_ ? &slots_[emptied_ % slots_.size()] : nullptr;
    }

    void mark_filled() {
        change([&] { ++filled_; });
    }
    void mark_emptied() {
        change([&] { ++emptied_; });
    }
    void close() {
        change([&] { closed_ = true; });
    }

private:
    template <class Change>
    void change(Change apply) {
        {
            const std::lock_guard lock(mutex_);
            apply();
        }
        changed_.notify_one();
    }

    std::vector<Slot> slots_;
    std::mutex mutex_;
    std::condition_variable changed_;
    size_t filled_ = 0;
    size_t emptied_ = 0;
    bool closed_ = false;
};

// Two slots let the stages overlap. Small frames get more, so that the threads need not wake each other for every one.
size_t slots_for(size_t frame_bytes) {
    constexpr size_t kRingBytes = size_t{1} << 20;
    return std::clamp<size_t>(kRingBytes / frame_bytes, 2, 16);
}

size_t largest_frame(const Pipeline& pipeline) {
    const ClipInfo& input = pipeline.source.clip();
    return std::max(pipeline.sink.frame_bytes(),
                    input.image.format.empty() ? 0 : frame_bytes(input.image, input.strides));
}

class Stages {
public:
    explicit Stages(const Pipeline& pipeline)
        : pipeline_(pipeline),
          inputs_(slots_for(largest_frame(pipeline))),
          outputs_(slots_for(largest_frame(pipeline))) {}

    StageTimes run() {
        {
            const Stopwatch watch(times_.whole);
            std::jthread reader;
            std::jthread writer;
            convert_failure_ = failure_of([&] {
                reader = std::jthread([&] { read_stage(); });
                writer = std::jthread([&] { write_stage(); });
                convert_frames();
            });
            outputs_.close();
            inputs_.close();
            if (convert_failure_) system::cancel_reads();
        }
        if (write_failure_) std::rethrow_exception(write_failure_);
        if (convert_failure_ || read_failure_)
            fail_and_keep_frames(convert_failure_ ? convert_failure_ : read_failure_);
        show(pipeline_.sink.finish());
        return times_;
    }

private:
    static std::exception_ptr failure_of(const std::function<void()>& work) {
        try {
            work();
        } catch (...) {
            return std::current_exception();
        }
        return nullptr;
    }

    void read_stage() {
        read_failure_ = failure_of([&] {
            for (int64_t count = 0; count < pipeline_.most_frames; ++count) {
                InputFrame* frame = inputs_.next_free();
                if (frame == nullptr) return;
                frame->buffer.pinned_for = pipeline_.pinned_for;
                const Stopwatch watch(times_.read);
                if (!pipeline_.source.read(*frame)) return;
                inputs_.mark_filled();
            }
        });
        inputs_.close();
    }

    void convert_frames() {
        while (const InputFrame* input = inputs_.next_filled()) {
            FrameBuffer* output = outputs_.next_free();
            if (output == nullptr) return;
            output->pinned_for = pipeline_.pinned_for;
            {
                const Stopwatch watch(times_.convert);
                pipeline_.convert(input->data, output->bytes(pipeline_.sink.frame_bytes()).data());
            }
            input->confirm();
            outputs_.mark_filled();
            inputs_.mark_emptied();
        }
    }

    void write_stage() {
        write_failure_ = failure_of([&] {
            while (FrameBuffer* frame = outputs_.next_filled()) {
                {
                    const Stopwatch watch(times_.write);
                    pipeline_.sink.write(*frame);
                }
                outputs_.mark_emptied();
                pipeline_.on_written(++times_.frames);
            }
        });
        outputs_.close();
        if (write_failure_) system::cancel_reads();
    }

    [[noreturn]] void fail_and_keep_frames(const std::exception_ptr& failure) {
        const std::string kept = pipeline_.sink.keep_partial();
        try {
            std::rethrow_exception(failure);
        } catch (const std::runtime_error& error) {
            if (kept.empty()) throw;
            throw Failure(text("{}\n{}", error.what(), kept));
        }
    }

    const Pipeline& pipeline_;
    Ring<InputFrame> inputs_;
    Ring<FrameBuffer> outputs_;
    StageTimes times_;
    std::exception_ptr read_failure_;
    std::exception_ptr convert_failure_;
    std::exception_ptr write_failure_;
};

}  // namespace

StageTimes run(const Pipeline& pipeline) { return Stages(pipeline).run(); }

}  // namespace pixmill::apps
