#include "drivers/vulkan/loader.hpp"

#include "common/shared_library.hpp"
#include "common/text.hpp"

namespace pixmill::vulkan {
namespace {

#ifdef _WIN32
constexpr const char* kLoaderLibrary = "vulkan-1.dll";
#elif defined(__APPLE__)
constexpr const char* kLoaderLibrary = "libvulkan.1.dylib";
#else
constexpr const char* kLoaderLibrary = "libvulkan.so.1";
#endif

}  // namespace

Calls::Calls(PFN_vkGetInstanceProcAddr loader, VkInstance owner) : get_address(loader), instance(owner) {}

PFN_vkVoidFunction Calls::find(const char* name) const {
    const PFN_vkVoidFunction call = get_address(instance, name);
    if (call == nullptr) fail(Status::unavailable, "the Vulkan instance lacks ", name, "; pixmill needs Vulkan 1.2");
    return call;
}

PFN_vkGetInstanceProcAddr system_loader() {
    void* library = open_system_library(kLoaderLibrary);
    if (library == nullptr)
        fail(Status::unavailable, "the Vulkan loader could not be loaded (", open_error(kLoaderLibrary), ")");
    void* entry = find_symbol(library, "vkGetInstanceProcAddr");
    if (entry == nullptr) fail(Status::unavailable, kLoaderLibrary, " is not a Vulkan loader");
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry);
}

void check(VkResult result, std::string_view doing) {
    if (result >= VK_SUCCESS) return;
    const auto stop = [&](Status status, std::string_view cause) {
        fail(status, "the Vulkan driver failed while ", doing, ": ", cause, " (VkResult ", static_cast<int>(result),
             ")");
    };
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return stop(Status::out_of_memory, "out of host memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return stop(Status::out_of_memory, "out of device memory");
    case VK_ERROR_DEVICE_LOST: return stop(Status::device, "the device was lost");
    case VK_ERROR_INITIALIZATION_FAILED: return stop(Status::device, "it did not start");
    case VK_ERROR_LAYER_NOT_PRESENT: return stop(Status::device, "a layer is missing");
    case VK_ERROR_EXTENSION_NOT_PRESENT: return stop(Status::device, "an extension is missing");
    case VK_ERROR_SURFACE_LOST_KHR: return stop(Status::device, "the window has gone");
    default: return stop(Status::device, "it gave an error");
    }
}

}  // namespace pixmill::vulkan
