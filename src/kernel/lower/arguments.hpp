// The arguments of a plan's kernel.
#pragma once

#include <cstdint>

#include "kernel/light/tables.hpp"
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

// A resampling also passes its geometry.
constexpr int kMostResamplingConstants = 92;

// For boxes, what takes the place of RowArguments: the boxes themselves or DeviceBoxArguments, and then a word for each
// source frame, which has the width in its low half and the height in the other.
struct DeviceBoxArguments {
    int32_t first_frame;  // Of this launch.
    int32_t frame_count;  // Of the whole batch.
};

struct BoxLayout {
    bool on_device = false;
    int boxes = 1;  // The most in the arguments, like the next.
    int frames = 1;

    // Whether there is an extra binding. It points to boxes in device memory, and its stride is the destinations' step.
    [[nodiscard]] bool has_list() const { return on_device || boxes > 1; }
    [[nodiscard]] int sizes() const {
        return static_cast<int>(on_device ? sizeof(DeviceBoxArguments) : boxes * sizeof(pixmill_box));
    }
    [[nodiscard]] int bytes() const { return sizes() + frames * static_cast<int>(sizeof(uint32_t)); }
};

// The bindings are the source's planes, then the destination's, and then perhaps one for boxes and one for tables.
inline int source_planes(const Plan& plan) { return plan.is_fill() ? 0 : plan.source.format->plane_count; }
inline int extra_binding(const Plan& plan) { return source_planes(plan) + plan.destination.format->plane_count; }

inline bool has_tables(const Plan& plan) {
    return (plan.resampling && !plan.boxes) || StepTables(plan.pixel_steps).bytes != 0;
}

}  // namespace pixmill::kernel
