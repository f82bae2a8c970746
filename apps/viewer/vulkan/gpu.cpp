#include "vulkan/gpu.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace pixmill::view {
namespace {

constexpr std::string_view kNoDriver =
    "found no driver for Vulkan 1.2; install the GPU's, or Mesa's (the package mesa-vulkan-drivers)";

std::string cause_of(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of GPU memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver did not start";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_LAYER_NOT_PRESENT: return "a layer is missing";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "an extension is missing";
    case VK_ERROR_SURFACE_LOST_KHR: return "the window has gone";
    default: return "VkResult " + std::to_string(result);
    }
}

VkPhysicalDeviceProperties properties_of(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties;
}

bool has_extension(VkPhysicalDevice device, std::string_view name) {
    const auto all = listed<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
    return std::any_of(all.begin(), all.end(), [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace

void check(VkResult result, std::string_view doing) {
    if (result < 0) throw std::runtime_error("Vulkan failed while " + std::string(doing) + ": " + cause_of(result));
}

Owner::~Owner() {
    for (; !actions_.empty(); actions_.pop_back()) actions_.back()();
}

Gpu::Gpu(std::optional<int> index, const Display& display) {
    create_instance(display.extensions);
    if (display.make_surface) {
        surface_ = display.make_surface(instance_);
        owner_.on_exit([instance = instance_, surface = surface_] { vkDestroySurfaceKHR(instance, surface, nullptr); });
    }
    choose_device(index);
    create_device();
}

void Gpu::create_instance(const std::vector<const char*>& extensions) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "pixmill-view",
                                        .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw std::runtime_error(std::string(kNoDriver));
    check(result, "starting");
    owner_.on_exit([instance = instance_] { vkDestroyInstance(instance, nullptr); });
}

void Gpu::choose_device(std::optional<int> index) {
    const auto all = listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_);
    if (all.empty()) throw std::runtime_error(std::string(kNoDriver));
    std::string refusals;
    for (const auto type :
         {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
          VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU}) {
        for (int number = 0; number < std::ssize(all); ++number) {
            properties_ = properties_of(all[number]);
            if (properties_.deviceType != type) continue;
            const std::string refusal = index.value_or(number) == number ? try_device(all[number]) : "";
            if (physical_ != VK_NULL_HANDLE) return;
            refusals += "\n  " + std::to_string(number) + ": " + name() + refusal;
        }
    }
    const std::string wanted = index ? "Vulkan device " + std::to_string(*index) + " is missing or" : "every device is";
    throw std::runtime_error(wanted + " unfit for drawing. Vulkan has:" + refusals);
}

// Takes the device, or returns why not.
std::string Gpu::try_device(VkPhysicalDevice candidate) {
    if (properties_.apiVersion < VK_API_VERSION_1_2) return ", which lacks Vulkan 1.2";
    const auto families = listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
    for (uint32_t family = 0; family < families.size(); ++family) {
        VkBool32 shows = VK_TRUE;
        if (surface_ != VK_NULL_HANDLE) {
            check(vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface_, &shows), "asking about the window");
            if (!has_extension(candidate, VK_KHR_SWAPCHAIN_EXTENSION_NAME)) shows = VK_FALSE;
        }
        if (shows == VK_FALSE || (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
        physical_ = candidate;
        family_ = family;
        timestamp_bits_ = families[family].timestampValidBits;
        return {};
    }
    return surface_ != VK_NULL_HANDLE ? ", which cannot draw on this display" : ", which has no compute queue";
}

void Gpu::create_device() {
    VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &identity};
    vkGetPhysicalDeviceProperties2(physical_, &all);
    std::memcpy(uuid_.data(), identity.deviceUUID, uuid_.size());

    std::vector extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
    exports_ = has_extension(physical_, extensions[0]) && has_extension(physical_, extensions[1]);
    if (!exports_) extensions.clear();
    if (surface_ != VK_NULL_HANDLE) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .timelineSemaphore = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateDevice(physical_, &info, nullptr, &device_), "starting " + name());
    owner_.on_exit([device = device_] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device_, family_, 0, &queue_);
}

}  // namespace pixmill::view
