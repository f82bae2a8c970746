// Takes the back end's place in a build without Vulkan's headers.
#include "common/text.hpp"
#include "gpu/vulkan/converter.hpp"
#include "gpu/vulkan/devices.hpp"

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
