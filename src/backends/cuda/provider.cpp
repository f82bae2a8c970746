#include "backends/cuda/provider.hpp"

#include "backends/cuda/converter.hpp"
#include "backends/cuda/memory.hpp"
#include "drivers/cuda/devices.hpp"

namespace pixmill::cuda {
namespace {

class Provider final : public backends::Provider, public backends::GpuDriver {
public:
    [[nodiscard]] Backend id() const override { return Backend::cuda; }
    [[nodiscard]] std::span<const Device> devices() const override { return cuda::devices(); }
    [[nodiscard]] bool reaches(Memory memory) const override {
        return memory == Memory::host || memory == Memory::cuda;
    }
    [[nodiscard]] const GpuDriver* gpu() const override { return this; }

    [[nodiscard]] std::unique_ptr<backends::Converter> make_converter(const Plan& plan,
                                                                      const Options& options) const override {
        return std::make_unique<Converter>(plan, options.device);
    }

    void require_installed() const override { require_installed_driver(); }
    [[nodiscard]] bool attach_if_running() const override { return attach_to_running_driver(); }
    [[nodiscard]] bool is_inherited() const override { return driver_is_inherited(); }

    [[nodiscard]] bool is_started(int device) const override {
        int handle = 0;
        unsigned flags = 0;
        int active = 0;
        return driver_is_running() && driver().device_get(&handle, device) == kSuccess &&
               driver().primary_context_state(handle, &flags, &active) == kSuccess && active != 0;
    }

    [[nodiscard]] std::shared_ptr<std::byte> allocate_pinned(int device, size_t bytes) const override {
        const ContextScope scope(primary_context(device));
        return cuda::allocate_pinned(bytes);
    }
};

constexpr Provider kProvider;

}  // namespace

const backends::Provider& provider() { return kProvider; }

}  // namespace pixmill::cuda
