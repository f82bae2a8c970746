// The definition of the pixel steps.
#pragma once

#include <span>

#include "frame/view.hpp"
#include "plan/pixel_steps.hpp"

namespace pixmill::reference {

// In place, in a frame of float32 planes.
void run_steps(std::span<const PixelStep> steps, const Format& format, const FrameView& frame, Region pixels);

}  // namespace pixmill::reference
