#include "drivers/vulkan/instance.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace pixmill::vulkan {
namespace {

// Without this, an instance hides the drivers that translate to another API, such as MoltenVK.
constexpr const char* kPortabilityEnumeration = "VK_KHR_portability_enumeration";
constexpr VkInstanceCreateFlags kEnumeratePortability = 1;  // Older headers lack its name.

bool contains(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace

VkInstance make_instance(PFN_vkGetInstanceProcAddr loader, std::vector<const char*> extensions) {
    auto application = typed<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.pEngineName = "pixmill";
    application.apiVersion = VK_API_VERSION_1_2;
    auto info = typed<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    const auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
        loader(nullptr, "vkEnumerateInstanceExtensionProperties"));
    if (contains(listed<VkExtensionProperties>(list, nullptr), kPortabilityEnumeration)) {
        info.flags = kEnumeratePortability;
        extensions.push_back(kPortabilityEnumeration);
    }
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(loader(nullptr, "vkCreateInstance"))(&info, nullptr, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        fail(Status::unavailable, "the Vulkan loader found no driver for Vulkan 1.2; install the GPU's, or Mesa's ",
             "(the package mesa-vulkan-drivers)");
    }
    check(result, "starting");
    return instance;
}

std::vector<VkPhysicalDevice> physical_devices(const Calls& calls) {
    return listed<VkPhysicalDevice>(calls.physical_devices, calls.instance);
}

bool has_extension(const Calls& calls, VkPhysicalDevice physical, std::string_view name) {
    return contains(listed<VkExtensionProperties>(calls.device_extensions, physical, nullptr), name);
}

std::vector<uint32_t> compute_families(const Calls& calls, VkPhysicalDevice physical) {
    const auto families = listed<VkQueueFamilyProperties>(calls.queue_families, physical);
    std::vector<uint32_t> indices;
    for (uint32_t index = 0; index < families.size(); ++index) {
        if ((families[index].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) indices.push_back(index);
    }
    return indices;
}

DeviceKind kind_of(const VkPhysicalDeviceProperties& device) {
    switch (device.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return {0, "discrete GPU"};
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return {1, "integrated GPU"};
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return {3, "software driver"};
    default: return {2, "GPU"};
    }
}

}  // namespace pixmill::vulkan
