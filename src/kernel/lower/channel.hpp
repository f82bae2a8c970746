// A stage's arithmetic as kernel code.
#pragma once

#include "kernel/lower/samples.hpp"
#include "kernel/lower/thread.hpp"

namespace pixmill::kernel {

// The bits of one destination sample; x and y count from the tile's corner on the component's own grid.
Bits make_sample(Thread& thread, const Stage& stage, Samples& source, int component, int x, int y);

}  // namespace pixmill::kernel
