// Checks a caller's frames and turns them into the views that back ends get.
#pragma once

#include <string_view>

#include "frame/job.hpp"
#include "plan/plan.hpp"

namespace pixmill::api {

// The frame's planes in stored order, with default strides filled in. `what` names the frame in messages.
FrameView stored_view(const Format& format, int width, const pixmill_frame& frame, std::string_view what);

// A job for the whole frame. Refuses null planes, short strides and any overlap other than work in place.
// Only a recorded job takes Vulkan memory, and it takes no other.
Job make_job(const Plan& plan, const pixmill_frame* source, const pixmill_frame* destination, bool recorded = false);

RowRange checked_rows(const Plan& plan, int first_row, int rows);

// 0 gives the format's own.
int64_t checked_stride(const Format& format, int plane, int width, int64_t stride, std::string_view what);

}  // namespace pixmill::api
