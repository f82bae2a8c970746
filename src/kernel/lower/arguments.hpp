// The layout of a kernel's arguments.
#pragma once

#include <cstdint>

#include "plan/plan.hpp"

namespace pixmill::kernel {

// These words come first, then the plan's constants, then each frame's addresses and strides.
struct RowArguments {
    int32_t first_tile_row;
    int32_t end_tile_row;
    int32_t first_row;
    int32_t end_row;
};
constexpr int kMostConstants = 44;
constexpr int kFramesOffset = sizeof(RowArguments) + kMostConstants * sizeof(uint32_t);

struct PlaneArguments {
    uint64_t address;
    int64_t stride;
};

inline int source_planes(const Plan& plan) { return plan.is_fill() ? 0 : plan.source.format->plane_count; }

// The source's planes come first.
inline int frame_argument_bytes(const Plan& plan) {
    return (source_planes(plan) + plan.destination.format->plane_count) * static_cast<int>(sizeof(PlaneArguments));
}

}  // namespace pixmill::kernel
