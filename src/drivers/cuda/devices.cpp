#include "drivers/cuda/devices.hpp"

#include <array>
#include <vector>

#include "common/fork.hpp"
#include "common/text.hpp"
#include "drivers/cuda/driver.hpp"

namespace pixmill::cuda {
namespace {

constexpr std::string_view kAsking = "describing a device";

Device describe_device(int index) {
    const Driver& calls = driver();
    int device = 0;
    std::array<char, 256> label{};
    size_t bytes = 0;
    check(calls.device_get(&device, index), kAsking);
    check(calls.device_name(label.data(), label.size() - 1, device), kAsking);
    check(calls.device_memory(&bytes, device), kAsking);
    const int capability = compute_capability(device);
    return {label.data(), concat("compute capability ", capability / 10, ".", capability % 10, ", ", bytes >> 20,
                                 " MiB, CUDA ", calls.version / 1000, ".", calls.version % 1000 / 10)};
}

}  // namespace

std::span<const Device> devices() {
    const Driver& calls = driver();
    const std::vector<Device>& found = made_once([&] {
        int count = 0;
        check(calls.device_count(&count), "counting devices");
        std::vector<Device> all;
        all.reserve(count);
        for (int index = 0; index < count; ++index) all.push_back(describe_device(index));
        return all;
    });
    if (found.empty()) fail(Status::unavailable, "the CUDA driver found no device");
    return found;
}

int compute_capability(int device) {
    int major = 0;
    int minor = 0;
    check(driver().device_attribute(&major, DeviceAttribute::major, device), kAsking);
    check(driver().device_attribute(&minor, DeviceAttribute::minor, device), kAsking);
    return 10 * major + minor;
}

}  // namespace pixmill::cuda
