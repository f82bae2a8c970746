// The memory that frames pass through. All of it is allocated here.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "pixmill/pixmill.hpp"
#include "system/memory.hpp"

namespace pixmill::apps {

// Zeroed at first, and the library writes nothing between rows, so stride padding stays zero.
class FrameBuffer {
public:
    // The CUDA device that should reach the memory directly, if any. To be set before the first use.
    std::optional<int> pinned_for;

    // Allocates on the first call; the size may not change.
    std::span<std::byte> bytes(size_t count);

    // Writes the frame, without a copy where the file is a pipe. The buffer's contents are then gone.
    void drain_to(system::File& file);

private:
    std::unique_ptr<system::Pages> pages_;
    Buffer pinned_;
    std::span<std::byte> bytes_;
};

// A frame that has been read: it lies in the buffer, in a mapping of its file, or wherever its source keeps it.
struct InputFrame {
    const std::byte* data = nullptr;
    FrameBuffer buffer;
    std::unique_ptr<system::Mapping> mapping;

    // To be called once the bytes have been used. Throws if their file was cut meanwhile.
    void confirm() const;
};

}  // namespace pixmill::apps
