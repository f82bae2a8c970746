#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "clips/stray_bits.hpp"
#include "flags/run.hpp"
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
                    input.image.format.empty() ? 0 : checked_frame_bytes(input.image, input.padding));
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
        throw_if_failed();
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
            Source& source = pipeline_.source;
            std::optional<StrayBits> stray_bits;
            if (!source.clip().image.format.empty()) stray_bits.emplace(source.clip());
            for (int64_t count = 0; count < pipeline_.most_frames; ++count) {
                // A live source ends by itself, once the frames that it had already got have been read.
                if (system::interrupted() && !source.is_live()) return;
                InputFrame* frame = inputs_.next_free();
                if (frame == nullptr) return;
                frame->buffer.pinned_for = pipeline_.pinned_for;
                const Stopwatch watch(times_.read);
                if (!source.read(*frame)) return;
                if (const std::string warning = stray_bits ? stray_bits->check(frame->data) : ""; !warning.empty()) {
                    note("warning: " + warning);
                    stray_bits.reset();
                }
                inputs_.mark_filled();
            }
        });
        inputs_.close();
    }

    void convert_frames() {
        while (const InputFrame* input = inputs_.next_filled()) {
            for (size_t picture = 0; picture < pipeline_.pictures; ++picture) {
                FrameBuffer* output = outputs_.next_free();
                if (output == nullptr) return;
                output->pinned_for = pipeline_.pinned_for;
                {
                    const Stopwatch watch(times_.convert);
                    pipeline_.convert(input->data, output->bytes(pipeline_.sink.frame_bytes()).data(), picture);
                }
                input->confirm();
                outputs_.mark_filled();
            }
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

    // The frames so far are kept unless the same command can simply be run again.
    void throw_if_failed() {
        const bool interrupted = system::interrupted();
        const std::exception_ptr failure = write_failure_     ? write_failure_
                                           : convert_failure_ ? convert_failure_
                                                              : read_failure_;
        if (!failure && !interrupted) return;
        const bool repeatable = (interrupted || write_failure_) && !pipeline_.source.is_live();
        const std::string kept = repeatable ? pipeline_.sink.discard() : pipeline_.sink.keep_partial();
        if (interrupted && !write_failure_ && !convert_failure_) {
            throw Failure("interrupted\n" + (kept.empty() ? "No file was written." : kept));
        }
        try {
            std::rethrow_exception(failure);
        } catch (const ClosedPipe&) {
            throw;
        } catch (const std::exception& error) {
            if (kept.empty()) throw;
            throw Failure(text("{}\n{}", message_of(error), kept));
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
