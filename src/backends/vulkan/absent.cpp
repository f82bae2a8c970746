// Takes the back end's place in a build without Vulkan's headers.
#include "backends/vulkan/converter.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/devices.hpp"

namespace pixmill::vulkan {
namespace {

[[noreturn]] void not_built() {
    fail(Status::unavailable,
         "this pixmill was built without the Vulkan back end, which needs the Vulkan and SPIR-V headers");
}

}  // namespace

std::span<const Device> devices() { not_built(); }

std::shared_ptr<const stream::Gpu> make_converter(const Plan& /*plan*/, int /*threads*/) { not_built(); }

}  // namespace pixmill::vulkan
