// A plan's pipelines on one Vulkan device. Safe from many threads at once.
#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "drivers/vulkan/abilities.hpp"
#include "frame/job.hpp"
#include "kernel/lower/program.hpp"

namespace pixmill::vulkan {

class Recorder {
public:
    // Refuses a device that lacks something. The plan and the device outlive the recorder.
    Recorder(const Plan& plan, const Calls& calls, VkDevice device, Abilities abilities);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    // Compiles the pipeline for aligned frames.
    void prepare() const { pipeline(true); }

    // The job's pointers are device addresses.
    void record(VkCommandBuffer commands, const Job& job) const;

private:
    struct Pipeline {
        kernel::Program program;
        VkPipeline handle;
    };

    const Pipeline& pipeline(bool aligned) const;  // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] VkPipeline compile(const kernel::Program& program) const;

    const Plan& plan_;
    Calls calls_;
    VkDevice device_;
    Abilities abilities_;
    kernel::Tile aligned_tile_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    mutable std::array<std::mutex, 2> mutexes_;
    mutable std::array<std::optional<Pipeline>, 2> pipelines_;
};

}  // namespace pixmill::vulkan
