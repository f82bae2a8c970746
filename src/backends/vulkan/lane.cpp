#include "backends/vulkan/lane.hpp"

#include <deque>

#include "common/stopwatch.hpp"
#include "drivers/vulkan/command_buffer.hpp"
#include "frame/packing.hpp"

namespace pixmill::vulkan {
namespace {

// One end's staging frame, as the host and as the device see it.
class StagingFrame {
public:
    StagingFrame(const OwnDevice& device, const Side& side) : packing_(side) {
        if (packing_.bytes() != 0) buffer_.emplace(device, packing_.bytes(), Place::host);
    }

    [[nodiscard]] FrameView on_host(const FrameView& like) const {
        return buffer_ ? packing_.view(buffer_->bytes().data(), like) : FrameView{};
    }
    [[nodiscard]] FrameView on_device(const FrameView& like) const {
        return buffer_ ? packing_.view(buffer_->address(), like) : FrameView{};
    }

private:
    Packing packing_;
    std::optional<Buffer> buffer_;
};

class Lane final : public backends::Lane {
public:
    Lane(const Plan& plan, OwnDevice& device, const Recorder& recorder)
        : device_(device), recorder_(recorder), source_(device, plan.source), destination_(device, plan.destination) {}

    backends::StagingFrames begin(const backends::LaneJob& work) override {
        sent_ = 0;
        waited_ms_ = 0;
        times_ = work.times;
        while (std::ssize(commands_) < work.slice_count) commands_.emplace_back(device_);
        on_device_.source = source_.on_device(work.job.source);
        on_device_.destination = destination_.on_device(work.job.destination);
        return {source_.on_host(work.job.source), destination_.on_host(work.job.destination)};
    }

    void send(int index, const backends::Slice& slice) override {
        on_device_.rows = slice.rows;
        CommandBuffer& commands = commands_[index];
        recorder_.record(commands.begin(), on_device_);
        commands.barrier();
        commands.submit();
        ++sent_;
    }

    void wait_for_slice(int index) override {
        const Stopwatch watch;
        commands_[index].wait();
        waited_ms_ += watch.ms();
    }

    // Only a fill has no staged source.
    void wait_for_source() override {}

    // The destination is always staged, so every slice has been waited for.
    void finish() override {
        if (times_ != nullptr) times_->convert += waited_ms_;
    }

    void abandon() noexcept override {
        for (int index = 0; index < sent_; ++index) commands_[index].wait_ignoring_errors();
    }

private:
    OwnDevice& device_;
    const Recorder& recorder_;
    StagingFrame source_;
    StagingFrame destination_;
    std::deque<CommandBuffer> commands_;  // One for each slice.
    Job on_device_;
    backends::StageTimes* times_ = nullptr;
    int sent_ = 0;
    double waited_ms_ = 0;
};

}  // namespace

std::unique_ptr<backends::Lane> make_lane(const Plan& plan, OwnDevice& device, const Recorder& recorder) {
    return std::make_unique<Lane>(plan, device, recorder);
}

}  // namespace pixmill::vulkan
