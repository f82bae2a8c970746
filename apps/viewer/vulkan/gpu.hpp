// A Vulkan device with one queue, and ownership of what is made on it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixmill::view {

// Throws, with `doing` and the cause, if the result is an error.
void check(VkResult result, std::string_view doing);

// Destroys the objects that were made through it, the last one first.
class Owner {
public:
    explicit Owner(VkDevice device = VK_NULL_HANDLE) : device_(device) {}
    ~Owner();
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;

    void on_exit(std::function<void()> action) { actions_.push_back(std::move(action)); }

    template <class Info, class Object>
    Object make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                void (*destroy)(VkDevice, Object, const VkAllocationCallbacks*), const Info& info,
                std::string_view doing) {
        Object object{};
        check(create(device_, &info, nullptr, &object), doing);
        on_exit([device = device_, destroy, object] { destroy(device, object, nullptr); });
        return object;
    }

private:
    VkDevice device_;
    std::vector<std::function<void()>> actions_;
};

// What a window needs of the instance and the device.
struct Display {
    std::vector<const char*> extensions;
    std::function<VkSurfaceKHR(VkInstance)> make_surface;
};

class Gpu {
public:
    // Without an index, takes the most powerful kind of device that serves. Without a display, draws into buffers only.
    explicit Gpu(std::optional<int> index = {}, const Display& display = {});

    [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
    [[nodiscard]] VkDevice device() const { return device_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] uint32_t family() const { return family_; }
    [[nodiscard]] VkSurfaceKHR surface() const { return surface_; }
    [[nodiscard]] std::string name() const { return properties_.deviceName; }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    [[nodiscard]] const std::array<uint8_t, VK_UUID_SIZE>& uuid() const { return uuid_; }

    // 0 if the queue has no clock.
    [[nodiscard]] uint32_t timestamp_bits() const { return timestamp_bits_; }

    // Whether memory and semaphores can be exported as file descriptors.
    [[nodiscard]] bool exports() const { return exports_; }

    void wait_until_idle() const { vkDeviceWaitIdle(device_); }

private:
    void create_instance(const std::vector<const char*>& extensions);
    void choose_device(std::optional<int> index);
    std::string try_device(VkPhysicalDevice candidate);
    void create_device();

    Owner owner_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    uint32_t family_ = 0;
    uint32_t timestamp_bits_ = 0;
    bool exports_ = false;
    VkPhysicalDeviceProperties properties_{};
    std::array<uint8_t, VK_UUID_SIZE> uuid_{};
};

// The result of one of Vulkan's calls that first count and then fill.
template <class Item, class Call, class... Arguments>
std::vector<Item> listed(Call call, Arguments... arguments) {
    uint32_t count = 0;
    call(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    call(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

}  // namespace pixmill::view
