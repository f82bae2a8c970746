#include "drivers/vulkan/own_device.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "common/exit.hpp"
#include "common/fork.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/devices.hpp"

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

// Drivers that translate to another API, such as MoltenVK, are hidden from an instance without the first of these, and
// a device that offers the second must be made with it.
constexpr const char* kPortabilityEnumeration = "VK_KHR_portability_enumeration";
constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";
constexpr VkInstanceCreateFlags kEnumeratePortability = 1;  // Older headers lack its name.

// `list` is one of the calls that enumerate extensions.
template <class List>
bool offers(const List& list, std::string_view extension) {
    uint32_t count = 0;
    if (list(&count, nullptr) < VK_SUCCESS) return false;
    std::vector<VkExtensionProperties> all(count);
    list(&count, all.data());
    return std::ranges::any_of(all, [&](const auto& offered) { return offered.extensionName == extension; });
}

VkInstance make_instance(PFN_vkGetInstanceProcAddr loader) {
    auto application = typed<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.pEngineName = "pixmill";
    application.apiVersion = VK_API_VERSION_1_2;
    auto info = typed<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    const auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
        loader(nullptr, "vkEnumerateInstanceExtensionProperties"));
    if (offers([&](auto... into) { return list(nullptr, into...); }, kPortabilityEnumeration)) {
        info.flags = kEnumeratePortability;
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &kPortabilityEnumeration;
    }
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(loader(nullptr, "vkCreateInstance"))(&info, nullptr, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) fail(Status::unavailable, "the Vulkan loader found no driver");
    check(result, "starting");
    return instance;
}

// Every device that computes at all has such a family; one that only encodes video has none.
uint32_t compute_family(const Calls& calls, VkPhysicalDevice physical) {
    uint32_t count = 0;
    calls.queue_families(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    calls.queue_families(physical, &count, families.data());
    for (uint32_t index = 0; index < count; ++index) {
        if ((families[index].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) return index;
    }
    return VK_QUEUE_FAMILY_IGNORED;
}

Candidate examine(const Calls& calls, VkPhysicalDevice physical) {
    Candidate candidate{physical, {}, {}, compute_family(calls, physical)};
    calls.properties(physical, &candidate.properties);
    if (candidate.properties.apiVersion < VK_API_VERSION_1_2) return candidate;
    auto features12 = typed<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto features = typed<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features12);
    calls.features2(physical, &features);
    candidate.features = read_features(&features, nullptr);
    return candidate;
}

std::pair<int, std::string_view> rank_and_kind(const Candidate& candidate) {
    switch (candidate.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return {0, "discrete GPU"};
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return {1, "integrated GPU"};
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return {3, "software driver"};
    default: return {2, "GPU"};
    }
}

Instance start_instance() {
    const DriverScope scope;
    const PFN_vkGetInstanceProcAddr loader = system_loader();
    Instance started{Calls(loader, make_instance(loader)), {}, {}, {}};
    std::array<VkPhysicalDevice, kMostDevices> found{};
    uint32_t count = found.size();
    // Some loaders report a machine with drivers but no device as a failure.
    if (started.calls.physical_devices(started.calls.instance, &count, found.data()) < VK_SUCCESS) count = 0;
    for (VkPhysicalDevice physical : std::span(found).first(count)) {
        const Candidate candidate = examine(started.calls, physical);
        std::string lacks = ask_abilities(started.calls, physical, candidate.features).lacks;
        if (candidate.queue_family == VK_QUEUE_FAMILY_IGNORED) lacks = "a compute queue";
        if (lacks.empty()) {
            started.usable.push_back(candidate);
        } else {
            started.refused += concat("; ", candidate.properties.deviceName, " lacks ", lacks);
        }
    }
    std::ranges::stable_sort(started.usable, {}, rank_and_kind);
    for (const Candidate& candidate : started.usable) {
        const uint32_t version = candidate.properties.apiVersion;
        started.devices.push_back({candidate.properties.deviceName,
                                   concat(rank_and_kind(candidate).second, ", Vulkan ", VK_API_VERSION_MAJOR(version),
                                          ".", VK_API_VERSION_MINOR(version)),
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
    if (!is_made(index)) made_devices[index] = new OwnDevice(index);
    return *made_devices[index];
}

bool OwnDevice::is_made(int index) { return index < kMostDevices && made_devices[index] != nullptr; }

bool OwnDevice::is_inherited() { return started_in.is_inherited(); }

OwnDevice::OwnDevice(int index) : calls(instance().calls) {
    const Candidate& candidate = instance().usable[index];
    physical = candidate.physical;
    queue_family = candidate.queue_family;
    abilities = ask_abilities(calls, physical, candidate.features);

    core_.shaderInt64 = VK_TRUE;
    features12_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    features12_.bufferDeviceAddress = features12_.storageBuffer8BitAccess = VK_TRUE;
    features12_.shaderFloat16 = candidate.features.float16 ? VK_TRUE : VK_FALSE;
    queue_info_ = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family, 1, &priority_};
    create_info = typed<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features12_);
    create_info.queueCreateInfoCount = 1;
    create_info.pQueueCreateInfos = &queue_info_;
    create_info.pEnabledFeatures = &core_;
    if (offers([&](auto... into) { return calls.device_extensions(physical, nullptr, into...); }, kPortabilitySubset)) {
        create_info.enabledExtensionCount = 1;
        create_info.ppEnabledExtensionNames = &kPortabilitySubset;
    }
    check(calls.create_device(physical, &create_info, nullptr, &handle),
          concat("starting ", candidate.properties.deviceName));
    register_exit_wait();
    calls.device_queue(handle, queue_family, 0, &queue_);
}

void OwnDevice::submit(VkCommandBuffer commands, VkFence fence) {
    auto info = typed<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    info.commandBufferCount = 1;
    info.pCommandBuffers = &commands;
    const std::lock_guard lock(queue_mutex_);
    check(calls.submit(queue_, 1, &info, fence), "submitting work");
}

}  // namespace pixmill::vulkan
