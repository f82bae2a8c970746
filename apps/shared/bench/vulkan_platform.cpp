#include "bench/vulkan_platform.hpp"

#include <cstring>
#include <map>
#include <utility>

#include "drivers/vulkan/resources.hpp"
#include "pixmill/vulkan.hpp"

namespace pixmill::bench {
namespace {

class VulkanPlatform : public Platform {
public:
    explicit VulkanPlatform(int index)
        : device_(vulkan::OwnDevice::at(index)), commands_(device_), staging_(device_, kStagingBytes, true) {
        calls().properties(device_.physical, &properties_);
        if (properties_.limits.timestampComputeAndGraphics == 0)
            throw Error(Status::unavailable, "the Vulkan device has no timestamps");
        auto info = vulkan::typed<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
        info.queryType = VK_QUERY_TYPE_TIMESTAMP;
        info.queryCount = 2;
        vulkan::check(calls().find<PFN_vkCreateQueryPool>("vkCreateQueryPool")(device_.handle, &info, nullptr, &times_),
                      "making a query pool");
    }
    ~VulkanPlatform() override { destroy_times_(device_.handle, times_, nullptr); }

    [[nodiscard]] Memory memory() const override { return Memory::vulkan; }
    [[nodiscard]] std::string card() const override { return properties_.deviceName; }

    // Vulkan does not tell, so this is the largest cache that GPUs have.
    [[nodiscard]] size_t cache_bytes() const override { return size_t{128} << 20; }

    [[nodiscard]] std::string method() const override {
        return "device frames, timed by timestamps around dispatches with barriers between, in turns with "
               "a copying shader";
    }

    Buffer allocate(size_t bytes) override {
        auto buffer = std::make_unique<vulkan::Buffer>(device_, bytes, false);
        std::byte* address = buffer->address();
        allocations_[address] = {std::move(buffer), bytes};
        return {address, [this](std::byte* start) { allocations_.erase(start); }};
    }

    void set(std::byte* to, std::byte value, size_t bytes) override {
        transfer(to, std::vector(bytes, value).data(), bytes);
    }

    void transfer(std::byte* to, const std::byte* from, size_t bytes) override {
        const Place staged{staging_.handle(), 0};
        for (size_t done = 0; done < bytes; done += kStagingBytes) {
            const size_t part = std::min(bytes - done, kStagingBytes);
            const Place source = locate(from + done);
            const Place destination = locate(to + done);
            if (source.buffer == VK_NULL_HANDLE) std::memcpy(staging_.mapped(), from + done, part);
            record_copy(destination.buffer == VK_NULL_HANDLE ? staged : destination,
                        source.buffer == VK_NULL_HANDLE ? staged : source, part);
            wait();
            if (destination.buffer == VK_NULL_HANDLE) std::memcpy(to + done, staging_.mapped(), part);
        }
    }

    // On some drivers vkCmdCopyBuffer runs at a third of the memory's speed, so the copy is a shader's: one page a row.
    void copy(std::byte* to, const std::byte* from, size_t bytes) override {
        const int pixels =
            bytes < kPageBytes
                ? 1
                : static_cast<int>((1 + (bytes - 1) / (kPageBytes * PIXMILL_MAX_SIDE)) * kPageBytes / 16);
        const Image pages{"rgbaf32le", pixels, static_cast<int>(std::max<size_t>(bytes / 16 / pixels, 1))};
        const Converter& copier = copiers_.try_emplace(bytes, pages, pages).first->second;
        dispatch(copier, Frame({from}, {}, Memory::vulkan), Frame({to}, {}, Memory::vulkan));
    }

    void convert(const Converter& converter, std::span<const Frame> sources,
                 std::span<const Frame> destinations) override {
        dispatch(converter, sources[0], destinations[0]);
    }

    void wait() override {
        if (std::exchange(recording_, VK_NULL_HANDLE) == VK_NULL_HANDLE) return;
        commands_.barrier();
        commands_.submit();
        commands_.wait();
    }

    double time(const Step& step, int repeats) override {
        step();
        calls().find<PFN_vkCmdResetQueryPool>("vkCmdResetQueryPool")(recording(), times_, 0, 2);
        const auto stamp = calls().find<PFN_vkCmdWriteTimestamp>("vkCmdWriteTimestamp");
        stamp(recording(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times_, 0);
        for (int repeat = 0; repeat < repeats; ++repeat) step();
        stamp(recording(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times_, 1);
        wait();
        std::array<uint64_t, 2> ticks{};
        vulkan::check(calls().find<PFN_vkGetQueryPoolResults>("vkGetQueryPoolResults")(
                          device_.handle, times_, 0, 2, sizeof(ticks), ticks.data(), sizeof(uint64_t),
                          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                      "reading timestamps");
        return static_cast<double>(ticks[1] - ticks[0]) * properties_.limits.timestampPeriod / 1e6;
    }

private:
    static constexpr size_t kStagingBytes = size_t{32} << 20;
    static constexpr size_t kPageBytes = 4096;

    struct Allocation {
        std::unique_ptr<vulkan::Buffer> buffer;
        size_t bytes = 0;
    };

    struct Place {
        VkBuffer buffer = VK_NULL_HANDLE;  // Null for host memory.
        VkDeviceSize offset = 0;
    };

    [[nodiscard]] const vulkan::Calls& calls() const { return device_.calls; }

    [[nodiscard]] Place locate(const std::byte* address) const {
        auto after = allocations_.upper_bound(address);
        if (after == allocations_.begin()) return {};
        const auto& [start, allocation] = *--after;
        const auto offset = static_cast<size_t>(address - start);
        return offset < allocation.bytes ? Place{allocation.buffer->handle(), offset} : Place{};
    }

    VkCommandBuffer recording() {
        if (recording_ == VK_NULL_HANDLE) recording_ = commands_.begin();
        return recording_;
    }

    void record_copy(const Place& to, const Place& from, size_t bytes) {
        const VkBufferCopy region{from.offset, to.offset, bytes};
        calls().find<PFN_vkCmdCopyBuffer>("vkCmdCopyBuffer")(recording(), from.buffer, to.buffer, 1, &region);
    }

    void dispatch(const Converter& converter, const Frame& source, const Frame& destination) {
        if (!recorders_.contains(converter.get())) {
            const VulkanRecorder recorder(converter,
                                          {calls().instance, device_.physical, device_.handle, &device_.create_info});
            recorders_.try_emplace(converter.get(), converter, recorder);
        }
        recorders_.at(converter.get()).second.record(recording(), source, destination);
        const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                      VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
        calls().barrier(recording(), VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
                        &written, 0, nullptr, 0, nullptr);
    }

    vulkan::OwnDevice& device_;
    PFN_vkDestroyQueryPool destroy_times_ = calls().find<PFN_vkDestroyQueryPool>("vkDestroyQueryPool");
    vulkan::Commands commands_;
    vulkan::Buffer staging_;
    VkPhysicalDeviceProperties properties_{};
    VkQueryPool times_ = VK_NULL_HANDLE;
    VkCommandBuffer recording_ = VK_NULL_HANDLE;
    std::map<const std::byte*, Allocation> allocations_;
    std::map<size_t, Converter> copiers_;
    // A converter is kept so that no other can take its address.
    std::map<const pixmill_converter*, std::pair<Converter, VulkanRecorder>> recorders_;
};

}  // namespace

std::unique_ptr<Platform> make_vulkan_platform(int device) { return std::make_unique<VulkanPlatform>(device); }

}  // namespace pixmill::bench
