// A Vulkan device of pixmill's own, for host frames. The benchmark and the tests use it too, in the role of a caller's.
#pragma once

#include "drivers/vulkan/logical_device.hpp"

namespace pixmill::vulkan {

class OwnDevice : public LogicalDevice {
public:
    // An index into devices(). A device is made on first use and never destroyed.
    static OwnDevice& at(int index);
    static bool is_made(int index);

    // Whether a parent process had begun to start Vulkan. `at` and devices() then throw.
    static bool is_inherited();

    Abilities abilities;

private:
    explicit OwnDevice(DeviceRequest request);
};

}  // namespace pixmill::vulkan
