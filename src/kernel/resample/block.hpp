// The whole kernel of a plan with a resampling.
#pragma once

#include "kernel/lower/thread.hpp"
#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {

// `boxes` is used only by a plan for boxes.
void resample_block(Thread& thread, const BlockShape& shape, const BoxLayout& boxes);

}  // namespace pixmill::kernel
