#include "api/devices.hpp"

#include "api/guard.hpp"
#include "backends/cpu/converter.hpp"
#include "drivers/cuda/devices.hpp"
#include "drivers/vulkan/devices.hpp"

namespace pixmill::api {

std::span<const Device> devices_of(Backend backend) {
    switch (backend) {
    case Backend::reference: {
        static const Device* const scalar = new Device{"scalar", "plain C++ that defines the bytes"};
        return {scalar, 1};
    }
    case Backend::cpu: return cpu::targets();
    case Backend::cuda: return cuda::devices();
    case Backend::vulkan: return vulkan::devices();
    default: refuse("the back end auto has no devices of its own");
    }
}

const Device& device_at(Backend backend, int index) {
    const auto all = devices_of(backend);
    if (index < 0 || static_cast<size_t>(index) >= all.size()) {
        fail(Status::unavailable, "there is no ", backend, " device ", index, "; this machine has ", all.size(),
             ", counted from 0");
    }
    return all[index];
}

}  // namespace pixmill::api

using namespace pixmill;
using namespace pixmill::api;

pixmill_status pixmill_device_count(pixmill_backend backend, int32_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        *count = static_cast<int32_t>(devices_of(read_enum<Backend>(backend, "pixmill_backend")).size());
    });
}

pixmill_status pixmill_device_describe(pixmill_backend backend, int32_t index, pixmill_device_info* info) {
    return guarded([&] {
        const Device& device = device_at(read_enum<Backend>(backend, "pixmill_backend"), index);
        write_struct(info, {0, device.name.c_str(), device.detail.c_str(), backend, index, device.emulated ? 1 : 0, 0},
                     "device info");
    });
}
