// Which back ends this machine has.
#pragma once

#include <span>

#include "common/device.hpp"
#include "pixmill/types.hpp"

namespace pixmill::api {

// Never empty: a back end with no device throws Status::unavailable with the reason. The list is never freed.
std::span<const Device> devices_of(Backend backend);

const Device& device_at(Backend backend, int index);

}  // namespace pixmill::api
