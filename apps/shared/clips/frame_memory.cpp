#include "clips/frame_memory.hpp"

#include <cstring>

#include "messages/errors.hpp"

namespace pixmill::apps {

std::span<std::byte> FrameBuffer::bytes(size_t count) {
    if (!bytes_.empty()) return bytes_;
    if (pinned_for) {
        pinned_ = Buffer(count, Storage::pinned, *pinned_for);
        bytes_ = {pinned_.data(), count};
        std::memset(bytes_.data(), 0, count);
    } else {
        pages_ = std::make_unique<system::Pages>(count);
        bytes_ = {pages_->data(), count};
    }
    return bytes_;
}

void FrameBuffer::drain_to(system::File& file) {
    if (!pages_ || !pages_->renews_cheaply() || file.status().kind != system::Kind::pipe) return file.write(bytes_);
    file.splice(bytes_);
    pages_->renew();
}

void InputFrame::confirm() const {
    if (mapping && !mapping->intact()) {
        throw Failure("the input file was cut short or became unreadable while it was being read");
    }
}

}  // namespace pixmill::apps
