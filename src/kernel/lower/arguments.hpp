// The arguments of a plan's kernel.
#pragma once

#include <cstdint>

#include "plan/plan.hpp"

namespace pixmill::kernel {

// The scalars are these words, then the plan's constants.
struct RowArguments {
    int32_t first_tile_row;
    int32_t end_tile_row;
    int32_t first_row;
    int32_t end_row;
};
constexpr int kMostConstants = 44;
constexpr int kScalarBytes = sizeof(RowArguments) + kMostConstants * sizeof(uint32_t);

// The bindings are the source's planes, then the destination's.
inline int source_planes(const Plan& plan) { return plan.is_fill() ? 0 : plan.source.format->plane_count; }

}  // namespace pixmill::kernel
