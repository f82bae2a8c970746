// Threads copy a frame's slices into memory that the device reaches, and the kernel reads and writes there directly.
#include "backends/vulkan/converter.hpp"

#include <condition_variable>
#include <deque>
#include <list>
#include <map>

#include "backends/vulkan/recorder.hpp"
#include "common/stopwatch.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/resources.hpp"
#include "frame/packing.hpp"
#include "transfer/staging.hpp"

namespace pixmill::vulkan {
namespace {

// For each device. With two, one frame is staged while another is converted.
constexpr size_t kLanes = 2;

// One end of a frame, as the host and as the device see it.
class StagedFrame {
public:
    StagedFrame(const OwnDevice& device, const Side& side) : packing_(side) {
        if (packing_.bytes() != 0) buffer_.emplace(device, packing_.bytes(), true);
    }

    [[nodiscard]] int64_t bytes() const { return packing_.bytes(); }
    [[nodiscard]] FrameView on_host(const FrameView& like) const {
        return buffer_ ? packing_.view(buffer_->mapped(), like) : FrameView{};
    }
    [[nodiscard]] FrameView on_device(const FrameView& like) const {
        return buffer_ ? packing_.view(buffer_->address(), like) : FrameView{};
    }

private:
    stream::Packing packing_;
    std::optional<Buffer> buffer_;
};

// Carries one job at a time.
class Lane final : public stream::Conveyor {
public:
    Lane(const Plan& plan, OwnDevice& device, const Recorder& recorder)
        : plan_(plan),
          device_(device),
          recorder_(recorder),
          source_(device, plan.source),
          destination_(device, plan.destination) {}

    void run(const Job& job, const stream::Call& call, int threads) {
        const stream::Slices slices(plan_, job.rows, {source_.bytes(), destination_.bytes(), true, false});
        while (std::ssize(commands_) < slices.count()) commands_.emplace_back(device_);
        slices_ = &slices;
        on_device_ = {.source = source_.on_device(job.source),
                      .destination = destination_.on_device(job.destination),
                      .rows = {}};
        sent_ = 0;
        device_ms_ = 0;
        const FrameView source = source_.on_host(job.source);
        const FrameView destination = destination_.on_host(job.destination);
        try {
            stream::convey({plan_, job, slices, plan_.is_fill() ? nullptr : &source, &destination, threads}, *this,
                           call);
        } catch (...) {
            // The next job, or the destructor, must find the command buffers idle.
            for (int slice = 0; slice < sent_; ++slice) commands_[slice].settle();
            throw;
        }
        if (call.times != nullptr) call.times->convert += device_ms_;
    }

private:
    void send(int slice) override {
        on_device_.rows = (*slices_)[slice].rows;
        Commands& commands = commands_[slice];
        recorder_.record(commands.begin(), on_device_);
        commands.barrier();
        commands.submit();
        ++sent_;
    }

    void wait_for_slice(int slice) override {
        const Stopwatch watch;
        commands_[slice].wait();
        device_ms_ += watch.ms();
    }

    // Only a fill has no staged source.
    void wait_for_source() override {}

    const Plan& plan_;
    OwnDevice& device_;
    const Recorder& recorder_;
    StagedFrame source_;
    StagedFrame destination_;
    std::deque<Commands> commands_;  // One for each slice.
    const stream::Slices* slices_ = nullptr;
    Job on_device_;
    int sent_ = 0;
    double device_ms_ = 0;
};

// A plan's pipelines and lanes on one device.
class Station {
public:
    Station(const Plan& plan, OwnDevice& device)
        : plan_(plan), device_(device), recorder_(plan, device.calls, device.handle, device.abilities) {}

    void run(const Job& job, const stream::Call& call, int threads) {
        const Stopwatch watch;
        std::list<Lane> taken = take();
        if (call.times != nullptr) call.times->waiting += watch.ms();
        try {
            taken.front().run(job, call, threads);
        } catch (...) {
            give_back(taken);
            throw;
        }
        give_back(taken);
    }

    void warm_up() {
        recorder_.prepare();
        const std::lock_guard lock(mutex_);
        while (idle_.size() + busy_ < kLanes) idle_.emplace_back(plan_, device_, recorder_);
    }

    void free_idle() {
        const std::lock_guard lock(mutex_);
        idle_.clear();
    }

private:
    std::list<Lane> take() {
        std::unique_lock lock(mutex_);
        returned_.wait(lock, [&] { return busy_ < kLanes; });
        if (idle_.empty()) idle_.emplace_back(plan_, device_, recorder_);
        std::list<Lane> taken;
        taken.splice(taken.end(), idle_, idle_.begin());
        ++busy_;
        return taken;
    }

    void give_back(std::list<Lane>& taken) {
        const std::lock_guard lock(mutex_);
        idle_.splice(idle_.begin(), taken);
        --busy_;
        returned_.notify_all();
    }

    const Plan& plan_;
    OwnDevice& device_;
    Recorder recorder_;
    std::mutex mutex_;
    std::condition_variable returned_;
    std::list<Lane> idle_;
    size_t busy_ = 0;
};

class Converter final : public stream::Gpu {
public:
    Converter(const Plan& plan, int threads) : plan_(plan), threads_(threads) {}

    [[nodiscard]] Backend backend() const override { return Backend::vulkan; }
    void run(const Job& job, const stream::Call& call) const override { station(call.device).run(job, call, threads_); }

    // No memory of the caller's is reached without a copy.
    [[nodiscard]] stream::Pinning pinning(const Job& /*job*/) const override { return {.source = plan_.is_fill()}; }
    [[nodiscard]] bool join_driver() const override { return false; }
    [[nodiscard]] std::shared_ptr<std::byte> allocate_pinned(int /*device*/, size_t /*bytes*/) const override {
        fail(Status::unsupported, "the Vulkan back end has no pinned memory");
    }

    void require_driver() const override { system_loader(); }
    [[nodiscard]] bool is_started(int device) const override { return OwnDevice::is_made(device); }
    void warm_up(int device, stream::Pinning /*pinning*/) const override { station(device).warm_up(); }

    void cool_down() const override {
        const std::lock_guard lock(mutex_);
        for (auto& [index, kept] : stations_) kept.free_idle();
    }

private:
    Station& station(int index) const {
        OwnDevice& device = OwnDevice::at(index);
        const std::lock_guard lock(mutex_);
        return stations_.try_emplace(index, plan_, device).first->second;
    }

    const Plan& plan_;
    int threads_;
    mutable std::mutex mutex_;
    mutable std::map<int, Station> stations_;
};

}  // namespace

std::shared_ptr<const stream::Gpu> make_converter(const Plan& plan, int threads) {
    return std::make_shared<Converter>(plan, threads);
}

}  // namespace pixmill::vulkan
