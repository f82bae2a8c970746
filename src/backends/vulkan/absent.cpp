// Takes the back end's place in a build without Vulkan's headers.
#include "backends/vulkan/provider.hpp"
#include "common/text.hpp"
#include "drivers/vulkan/devices.hpp"

namespace pixmill::vulkan {
namespace {

[[noreturn]] void not_built() {
    fail(Status::unavailable,
         "this pixmill was built without the Vulkan back end, which needs the Vulkan and SPIR-V headers");
}

// It has no GpuDriver, so auto passes it by.
class Provider final : public backends::Provider {
public:
    [[nodiscard]] Backend id() const override { return Backend::vulkan; }
    [[nodiscard]] std::span<const Device> devices() const override { not_built(); }

    [[nodiscard]] std::unique_ptr<backends::Converter> make_converter(const Plan& /*plan*/,
                                                                      const Options& /*options*/) const override {
        not_built();
    }
};

constexpr Provider kProvider;

}  // namespace

std::span<const Device> devices() { not_built(); }

const backends::Provider& provider() { return kProvider; }

}  // namespace pixmill::vulkan
