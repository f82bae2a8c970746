// A plan's kernel in the interpreter, which may touch nothing but the rows of its frames.
#pragma once

#include "frame/job.hpp"
#include "gpu/interpreter.hpp"
#include "kernel/lower/program.hpp"
#include "support/cases.hpp"

namespace pixmill::test {

// What a kernel goes through before it is interpreted. With all, it also keeps to the limits of any Vulkan device.
enum class Passes { none, all };

constexpr int kLeastSharedBytes = 16384;

inline int shared_bytes_for(Passes passes) {
    return passes == Passes::all ? kLeastSharedBytes : kernel::kUsualSharedBytes;
}

kernel::Kernel after(Passes passes, const kernel::Program& program);

struct FrameRows {
    Side side;
    FrameView view;
};

// `extras` holds the tables or the boxes.
GlobalMemory checked_memory(const Plan& plan, const std::vector<FrameRows>& sources,
                            const std::vector<FrameRows>& destinations,
                            const std::vector<std::span<const std::byte>>& extras, Passes passes);

// These two return the tile that the jobs took.
kernel::Tile interpret_jobs(const Plan& plan, const std::vector<Job>& jobs, Passes passes = Passes::none);
kernel::Tile expect_reference_bytes(const Case& c, Passes passes = Passes::none);

// Of three frames with different content.
void expect_reference_bytes_in_batch(const Case& each);

}  // namespace pixmill::test
