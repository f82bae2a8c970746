#include "backends/vulkan/provider.hpp"

#include <algorithm>
#include <map>

#include "backends/vulkan/lane.hpp"
#include "common/exit.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/devices.hpp"

#ifdef __linux__
#include <unistd.h>
#endif

namespace pixmill::vulkan {
namespace {

using backends::Access;

// For host frames, on pixmill's own devices. Frames in Vulkan memory go through a caller's own Recorder.
class Converter final : public backends::Converter {
public:
    explicit Converter(const Plan& plan) : plan_(plan) {}

    [[nodiscard]] std::string describe(int device) const override { return provider().device(device).name; }

    [[nodiscard]] backends::Accesses accesses(const Job& /*job*/) const override {
        return {plan_.is_fill() ? Access::direct : Access::staged, Access::staged};
    }

    [[nodiscard]] backends::Placement place(const Job& job, int device) const override {
        return {accesses(job), &OwnDevice::at(device), static_cast<uint64_t>(device)};
    }

    [[nodiscard]] std::unique_ptr<backends::Lane> make_lane(const backends::Placement& placement) const override {
        OwnDevice& device = *static_cast<OwnDevice*>(placement.context);
        const std::lock_guard lock(mutex_);
        const auto entry =
            recorders_.try_emplace(&device, plan_, device.calls, device.physical, device.handle, device.abilities)
                .first;
        return vulkan::make_lane(plan_, device, entry->second);
    }

    // Some drivers finish compiling only at the first dispatch, so this converts a few rows of a staging frame.
    void prepare_queue(int device) const override {
        if (plan_.boxes) return;  // Its queue refuses every frame.
        const DriverScope scope;
        const std::unique_ptr<backends::Lane> lane = make_lane(place({}, device));
        lane->begin({.job = {}, .accesses = accesses({}), .slice_count = 1});
        lane->send(0, {.rows = {0, std::min(plan_.destination.height, 4)}, .source = {}, .destination = {}});
        lane->wait_for_slice(0);
    }

private:
    const Plan& plan_;
    mutable std::mutex mutex_;
    mutable std::map<const OwnDevice*, Recorder> recorders_;
};

class Provider final : public backends::Provider, public backends::GpuDriver {
public:
    [[nodiscard]] Backend id() const override { return Backend::vulkan; }
    [[nodiscard]] std::span<const Device> devices() const override { return vulkan::devices(); }
    [[nodiscard]] const GpuDriver* gpu() const override { return this; }

    [[nodiscard]] std::unique_ptr<backends::Converter> make_converter(const Plan& plan,
                                                                      const Options& /*options*/) const override {
        return std::make_unique<Converter>(plan);
    }

    // Asking Vulkan itself would load its software drivers, which take tens of megabytes.
    void require_installed() const override {
#ifdef __linux__
        if (access("/dev/dri", F_OK) != 0 && access("/dev/dxg", F_OK) != 0) {
            fail(Status::unavailable, "Vulkan has no GPU, as there is no /dev/dri");
        }
#endif
        system_loader();
    }

    [[nodiscard]] bool is_started(int device) const override { return OwnDevice::is_made(device); }
    [[nodiscard]] bool is_inherited() const override { return OwnDevice::is_inherited(); }
};

constexpr Provider kProvider;

}  // namespace

const backends::Provider& provider() { return kProvider; }

}  // namespace pixmill::vulkan
