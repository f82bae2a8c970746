// A plan's pipelines on one Vulkan device. Safe from many threads at once.
#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "drivers/vulkan/pipeline.hpp"
#include "frame/job.hpp"
#include "kernel/lower/program.hpp"

namespace pixmill::vulkan {

class Recorder {
public:
    // Refuses a device that lacks something. The plan and the device outlive the recorder.
    Recorder(const Plan& plan, const Calls& calls, VkDevice device, Abilities abilities);

    // Compiles the pipeline for aligned frames.
    void prepare() const { variant(true); }

    // The job's pointers are device addresses.
    void record(VkCommandBuffer commands, const Job& job) const;

private:
    struct Variant {
        kernel::Program program;
        Pipeline pipeline;
    };

    const Variant& variant(bool aligned) const;  // NOLINT(modernize-use-nodiscard)

    const Plan& plan_;
    Calls calls_;
    VkDevice device_;
    Abilities abilities_;
    kernel::Tile aligned_tile_;
    mutable std::array<std::mutex, 2> mutexes_;
    mutable std::array<std::optional<Variant>, 2> variants_;  // For any frames, and for aligned ones.
};

}  // namespace pixmill::vulkan
