// A plan's arithmetic as kernel code.
#pragma once

#include "kernel/lower/source.hpp"

namespace pixmill::kernel {

// The bits of one destination sample; x and y count from the tile's corner on the component's own grid.
Bits make_sample(Thread& thread, const SourceTile& source, int component, int x, int y);

}  // namespace pixmill::kernel
