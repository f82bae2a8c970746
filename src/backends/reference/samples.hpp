// Single samples of a frame.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/half.hpp"
#include "frame/view.hpp"

namespace pixmill::reference {

// As stored, at a place on the component's own grid.
inline uint32_t read_sample(const Format& format, const FrameView& frame, int index, int x, int y) {
    const Component& component = format.components[index];
    const Plane& plane = format.planes[component.plane];
    const int block_start = x / component.block_samples * plane.block_bytes;
    const std::byte* const block = frame[component.plane].row(y) + block_start;
    const int offset = component.bit_offsets[x % component.block_samples];
    uint64_t bits = 0;
    for (int byte = (offset + component.depth - 1) / 8; byte >= offset / 8; --byte) {
        bits = bits << 8 | std::to_integer<uint64_t>(block[plane.stored_byte(byte)]);
    }
    return static_cast<uint32_t>(bits >> offset % 8 & ((uint64_t{1} << component.depth) - 1));
}

inline int32_t code_of(const Format& format, int component, uint32_t bits) {
    return std::min(static_cast<int32_t>(bits), format.largest_code(component));
}

inline float finite_float(const Format& format, uint32_t bits) {
    const float value = format.sample == Sample::half ? half_to_float(bits) : std::bit_cast<float>(bits);
    return std::isnan(value) ? 0.0F : std::clamp(value, -kLargestHalf, kLargestHalf);
}

}  // namespace pixmill::reference
