#include "engine/auto_gpu.hpp"

#ifdef __linux__
#include <unistd.h>
#endif

#include "backends/vulkan/converter.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/devices.hpp"

namespace pixmill::stream {
namespace {

// Asking Vulkan itself would load its software drivers, which take tens of megabytes.
bool may_have_vulkan_gpu() {
#ifdef __linux__
    return access("/dev/dri", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
#else
    return true;
#endif
}

// Empty if auto may use the device.
std::string why_not_vulkan(int device) {
    try {
        const auto devices = vulkan::devices();
        if (device >= std::ssize(devices)) return concat("there is no Vulkan device ", device);
        return vulkan::is_software(device) ? concat("Vulkan has only a software driver, ", devices[device].name) : "";
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace

void AutoGpu::require_driver() const {
    if (!may_have_vulkan_gpu()) chosen().require_driver();
}

void AutoGpu::warm_up(int device, Pinning pinning) const {
    const std::lock_guard lock(choosing_);
    try {
        chosen().warm_up(device, pinning);
    } catch (const Error& error) {
        if (error.status() != Status::unavailable || vulkan_) throw;
        const std::string reason = why_not_vulkan(device);
        if (!reason.empty()) fail(Status::unavailable, error.what(), ", and ", reason);
        vulkan_ = vulkan::make_converter(plan_, threads_);
        chosen_ = vulkan_.get();
        vulkan_->warm_up(device, pinning);
    }
}

}  // namespace pixmill::stream
