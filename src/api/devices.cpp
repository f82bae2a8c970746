// The calls of pixmill/pixmill.h for devices and threads.
#include "api/guard.hpp"
#include "backends/backend.hpp"
#include "common/thread_limit.hpp"

using namespace pixmill;
using namespace pixmill::api;

namespace {

const backends::Provider& read_provider(pixmill_backend backend) {
    return backends::provider_of(read_enum<Backend>(backend, "pixmill_backend"));
}

}  // namespace

pixmill_status pixmill_device_count(pixmill_backend backend, int32_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        *count = static_cast<int32_t>(read_provider(backend).devices().size());
    });
}

pixmill_status pixmill_device_describe(pixmill_backend backend, int32_t index, pixmill_device_info* info) {
    return guarded([&] {
        const Device& device = read_provider(backend).device(index);
        write_struct(info, {0, device.name.c_str(), device.detail.c_str(), backend, index, device.emulated ? 1 : 0, 0},
                     "device info");
    });
}

pixmill_status pixmill_thread_limit_set(int32_t limit) {
    return guarded([&] {
        if (limit < 0) refuse("the thread limit ", limit, " is negative");
        set_process_thread_limit(limit);
    });
}

pixmill_status pixmill_thread_limit_get(int32_t* limit) {
    return guarded([&] { required(limit, "place for the limit") = process_thread_limit(); });
}
