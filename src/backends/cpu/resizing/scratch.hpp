// Working memory that belongs to the thread.
#pragma once

#include <cstdint>
#include <vector>

#include "backends/cpu/program.hpp"

namespace pixmill::cpu {

// Rows with room for a turn of any kernel on either side.
struct ScratchRows {
    static constexpr ptrdiff_t kMarginBytes = 4 * kMaxVectorBytes;

    uint8_t* data = nullptr;
    ptrdiff_t stride = 0;

    [[nodiscard]] uint8_t* row(ptrdiff_t index) const { return data + index * stride; }
};

// Hands out the thread's buffers in turn, and grows them as needed. So work that repeats allocates only the first time.
// A thread has one at a time.
class Scratch {
public:
    uint8_t* bytes(ptrdiff_t count) {
        thread_local std::vector<std::vector<uint8_t>> buffers;
        if (next_ == buffers.size()) buffers.emplace_back();
        std::vector<uint8_t>& buffer = buffers[next_++];
        if (std::ssize(buffer) < count + kLineBytes) buffer = std::vector<uint8_t>(count + kLineBytes);
        return buffer.data() + -reinterpret_cast<uintptr_t>(buffer.data()) % kLineBytes;
    }

    // An odd number of lines apart, so that the rows do not compete for the cache's sets.
    ScratchRows rows(ptrdiff_t count, ptrdiff_t row_bytes) {
        const ptrdiff_t stride =
            (divide_up<ptrdiff_t>(row_bytes + ScratchRows::kMarginBytes, kLineBytes) | 1) * kLineBytes;
        return {bytes(count * stride + ScratchRows::kMarginBytes) + ScratchRows::kMarginBytes, stride};
    }

private:
    size_t next_ = 0;
};

}  // namespace pixmill::cpu
