// How a raw file is cut into frames, and the steps by which the keys change that.
#pragma once

#include "clips/clip_info.hpp"

namespace pixmill::view {

struct RawLayout {
    Image image;
    apps::Padding padding;
    int64_t offset = 0;
};

enum class Measure { width, height, stride, offset };

// Stops at the limits. Padding that the picture has outgrown is dropped.
RawLayout adjusted(RawLayout layout, Measure measure, int64_t amount);

// With as many rows as `bytes` hold, but one at least, so that a file of one frame can be read with longer rows.
RawLayout shortened_to_fit(RawLayout layout, int64_t bytes);

}  // namespace pixmill::view
