#include "io/frame_memory.hpp"

#include "common/errors.hpp"

namespace pixmill::cli {

std::span<std::byte> FrameBuffer::bytes(size_t count) {
    if (!pages_) pages_ = std::make_unique<system::Pages>(count);
    count_ = count;
    return {pages_->data(), count_};
}

void FrameBuffer::drain_to(system::File& file) {
    if (!pages_->renews_cheaply() || file.status().kind != system::Kind::pipe) return file.write(bytes(count_));
    file.give(bytes(count_));
    pages_->renew();
}

void InputFrame::confirm() const {
    if (mapping && !mapping->intact()) {
        throw Failure("the input file was cut short or became unreadable while it was being read");
    }
}

}  // namespace pixmill::cli
