// The Vulkan back end, as the engine sees it.
#pragma once

#include "backends/backend.hpp"

namespace pixmill::vulkan {

const backends::Provider& provider();

}  // namespace pixmill::vulkan
