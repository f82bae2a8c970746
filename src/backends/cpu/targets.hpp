// The instruction sets that the kernels are compiled for.
#pragma once

#include <cstdint>
#include <string_view>

namespace pixmill::cpu {

constexpr int kMaxVectorBytes = 64;

struct Target {
    std::string_view name;
    std::string_view detail;
    int64_t highway_bit;
    int vector_bytes;
    int window_bytes;       // How far a byte shuffle reaches.
    bool rotates_by_count;  // Else 16-bit lanes are rotated by multiplying them with a power of two.
    bool fuses = true;      // It has the fused kernels.

    // Where item `index` starts if each window holds as many as it has 32-bit lanes, side by side from its start.
    [[nodiscard]] int start_of(int index, int item_bytes) const {
        const int items = window_bytes / 4;
        return index / items * window_bytes + index % items * item_bytes;
    }
};

// The target for kernels that shuffle bytes by tables: itself, unless its vectors have more than two windows.
const Target& shuffle_target(const Target& target);

// The best that this machine runs if the name is empty. Refuses any that it does not.
const Target& find_target(std::string_view name);

}  // namespace pixmill::cpu
