#include "vulkan/gpu.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "drivers/vulkan/instance.hpp"

namespace pixmill::view {
namespace {

constexpr std::array kExportExtensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                       VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

bool can_export(const vulkan::Calls& calls, VkPhysicalDevice physical) {
    return std::ranges::all_of(kExportExtensions,
                               [&](const char* name) { return has_extension(calls, physical, name); });
}

VkPhysicalDeviceProperties properties_of(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties;
}

}  // namespace

Instance::Instance(const Display& display)
    : calls_(vkGetInstanceProcAddr, vulkan::make_instance(vkGetInstanceProcAddr, display.extensions)) {
    cleanup_.on_exit([instance = calls_.instance] { vkDestroyInstance(instance, nullptr); });
    if (!display.make_surface) return;
    surface_ = display.make_surface(calls_.instance);
    cleanup_.on_exit(
        [instance = calls_.instance, surface = surface_] { vkDestroySurfaceKHR(instance, surface, nullptr); });
}

std::optional<uint32_t> Instance::drawing_family(VkPhysicalDevice physical) const {
    for (const uint32_t family : compute_families(calls_, physical)) {
        if (surface_ == VK_NULL_HANDLE) return family;
        VkBool32 shows = VK_FALSE;
        check(vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, surface_, &shows), "asking about the window");
        if (shows != VK_FALSE && has_extension(calls_, physical, VK_KHR_SWAPCHAIN_EXTENSION_NAME)) return family;
    }
    return std::nullopt;
}

vulkan::DeviceRequest Instance::choose_device(std::optional<int> index) const {
    const std::vector<VkPhysicalDevice> all = physical_devices(calls_);
    if (all.empty()) {
        throw std::runtime_error(
            "found no driver for Vulkan with a device; install the GPU's, or Mesa's (the package mesa-vulkan-drivers)");
    }
    std::multimap<int, int> by_rank;
    for (int number = 0; number < std::ssize(all); ++number) {
        by_rank.emplace(vulkan::kind_of(properties_of(all[number])).rank, number);
    }
    std::string refusals;
    for (const auto& [rank, number] : by_rank) {
        const VkPhysicalDeviceProperties properties = properties_of(all[number]);
        refusals += "\n  " + std::to_string(number) + ": " + properties.deviceName;
        if (index.value_or(number) != number) continue;
        if (properties.apiVersion < VK_API_VERSION_1_2) {
            refusals += ", which lacks Vulkan 1.2";
        } else if (const auto family = drawing_family(all[number])) {
            std::vector<const char*> extensions;
            if (can_export(calls_, all[number])) extensions.assign(kExportExtensions.begin(), kExportExtensions.end());
            if (surface_ != VK_NULL_HANDLE) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
            return {.physical = all[number],
                    .queue_family = *family,
                    .timeline_semaphores = true,
                    .extensions = extensions};
        } else {
            refusals +=
                surface_ != VK_NULL_HANDLE ? ", which cannot draw on this display" : ", which has no compute queue";
        }
    }
    const std::string wanted = index ? "Vulkan device " + std::to_string(*index) + " is missing or" : "every device is";
    throw std::runtime_error(wanted + " unfit for drawing. Vulkan has:" + refusals);
}

std::array<uint8_t, VK_UUID_SIZE> Gpu::uuid() const {
    VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &identity};
    vkGetPhysicalDeviceProperties2(physical, &all);
    return std::to_array(identity.deviceUUID);
}

bool Gpu::exports() const { return can_export(calls, physical); }

Buffer make_buffer(const Gpu& gpu, size_t size, Place place) {
    const uint32_t most = gpu.properties.limits.maxStorageBufferRange;
    if (size > most) {
        throw std::runtime_error("the picture takes " + std::to_string(size) + " bytes, but a buffer on " + gpu.name() +
                                 " ends at " + std::to_string(most));
    }
    return {gpu, size, place};
}

Buffer& reserve(std::unique_ptr<Buffer>& buffer, const Gpu& gpu, size_t size, Place place) {
    if (!buffer || buffer->size() < size) buffer = std::make_unique<Buffer>(make_buffer(gpu, size, place));
    return *buffer;
}

}  // namespace pixmill::view
