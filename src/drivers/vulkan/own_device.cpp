#include "drivers/vulkan/own_device.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "common/exit.hpp"
#include "common/fork.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/devices.hpp"
#include "drivers/vulkan/instance.hpp"

namespace pixmill::vulkan {
namespace {

constexpr int kMostDevices = 64;

struct Candidate {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    Features features;
    uint32_t queue_family;
};

struct Instance {
    Calls calls;
    std::vector<Candidate> usable;
    std::vector<Device> devices;
    std::string refused;
};

Candidate examine(const Calls& calls, VkPhysicalDevice physical) {
    const std::vector<uint32_t> families = compute_families(calls, physical);
    Candidate candidate{physical, {}, {}, families.empty() ? VK_QUEUE_FAMILY_IGNORED : families.front()};
    calls.properties(physical, &candidate.properties);
    if (candidate.properties.apiVersion < VK_API_VERSION_1_2) return candidate;
    auto features12 = typed<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto features = typed<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features12);
    calls.features2(physical, &features);
    candidate.features = read_features(&features, nullptr);
    return candidate;
}

Instance start_instance() {
    const DriverScope scope;
    const PFN_vkGetInstanceProcAddr loader = system_loader();
    Instance started{Calls(loader, make_instance(loader)), {}, {}, {}};
    for (VkPhysicalDevice physical : physical_devices(started.calls)) {
        const Candidate candidate = examine(started.calls, physical);
        std::string lacks = ask_abilities(started.calls, physical, candidate.features).lacks;
        if (candidate.queue_family == VK_QUEUE_FAMILY_IGNORED) lacks = "a compute queue";
        if (lacks.empty()) {
            started.usable.push_back(candidate);
        } else {
            started.refused += concat("; ", candidate.properties.deviceName, " lacks ", lacks);
        }
    }
    std::ranges::stable_sort(started.usable, {},
                             [](const Candidate& candidate) { return kind_of(candidate.properties).rank; });
    if (started.usable.size() > kMostDevices) started.usable.resize(kMostDevices);
    for (const Candidate& candidate : started.usable) {
        const uint32_t version = candidate.properties.apiVersion;
        started.devices.push_back({candidate.properties.deviceName,
                                   concat(kind_of(candidate.properties).name, ", Vulkan ",
                                          VK_API_VERSION_MAJOR(version), ".", VK_API_VERSION_MINOR(version)),
                                   candidate.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU});
    }
    register_exit_wait();
    return started;
}

DriverMark started_in;

const Instance& instance() {
    started_in.claim("Vulkan");
    try {
        static const Instance* const started = new Instance(start_instance());
        if (!started->usable.empty()) return *started;
        fail(Status::unavailable, "there is no usable Vulkan device", started->refused);
    } catch (const Error&) {
        started_in.release();
        throw;
    }
}

std::array<std::atomic<OwnDevice*>, kMostDevices> made_devices{};

}  // namespace

std::span<const Device> devices() { return instance().devices; }

OwnDevice& OwnDevice::at(int index) {
    if (index >= std::ssize(instance().usable)) fail(Status::unavailable, "there is no Vulkan device ", index);
    static auto* const mutex = new std::mutex;
    const std::lock_guard lock(*mutex);
    if (!is_made(index)) {
        const Candidate& chosen = instance().usable[index];
        made_devices[index] = new OwnDevice({chosen.physical, chosen.queue_family, chosen.features});
    }
    return *made_devices[index];
}

bool OwnDevice::is_made(int index) { return index < kMostDevices && made_devices[index] != nullptr; }

bool OwnDevice::is_inherited() { return started_in.is_inherited(); }

OwnDevice::OwnDevice(DeviceRequest request)
    : LogicalDevice(instance().calls, std::move(request)), abilities(ask_abilities(calls, physical, features)) {
    register_exit_wait();
}

}  // namespace pixmill::vulkan
