#pragma once

#include "bench/cases.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::bench {

// The layout of a case's source or destination frames, back to back in one piece of a buffer.
// A fill's source takes no bytes.
class BatchLayout {
public:
    // `image` is one of the case's own two.
    BatchLayout(const Case& job, const Image& image);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] size_t offset() const { return offset_; }
    [[nodiscard]] size_t frames() const { return frames_; }
    [[nodiscard]] size_t frame_step() const { return frame_step_; }
    [[nodiscard]] size_t piece_bytes() const { return frames_ * frame_step_; }

    // The bytes of all the frames, without the padding between rows.
    [[nodiscard]] size_t sample_bytes() const;

    [[nodiscard]] Frame frame(const std::byte* piece, Memory memory, size_t index = 0) const;

private:
    Layout layout_{};
    size_t frames_;
    size_t offset_ = 0;
    size_t frame_step_ = 0;
};

// The size of the words that hold a format's samples.
int word_bytes(const FormatInfo& format);

}  // namespace pixmill::bench
