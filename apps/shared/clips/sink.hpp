// Where frames go. A regular file appears under its name only once it is whole.
#pragma once

#include <memory>

#include "clips/clip_info.hpp"
#include "clips/frame_memory.hpp"
#include "clips/sequence.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// Whether the output is one file with room for one picture only.
bool holds_one_frame(const std::string& path, Container container);

class Sink {
public:
    // Refuses at once a path that is one of `inputs`, or that exists when `force` is not set.
    // clip.frames is the most frames that will come, if that is known.
    Sink(std::string path, ClipInfo clip, bool force, std::vector<system::FileId> inputs);

    [[nodiscard]] const ClipInfo& clip() const { return clip_; }
    [[nodiscard]] size_t frame_bytes() const { return frame_bytes_; }

    void write(FrameBuffer& frame);

    // Without one of these two, a regular file's frames are dropped and an earlier file stays as it was.
    Notices finish();
    std::string keep_partial();  // Returns a line that says where the frames so far are, or nothing.

private:
    void check_target(const std::string& path) const;
    void open(const std::string& path);
    void close();
    std::string publish_aside();
    [[nodiscard]] bool is_input(const system::FileStatus& status) const;
    system::File& file() { return temporary_ ? temporary_->file() : direct_; }

    std::string path_;
    ClipInfo clip_;
    bool force_;
    std::vector<system::FileId> inputs_;
    size_t frame_bytes_;
    std::optional<Sequence> sequence_;

    std::string target_;  // The open file's name, past any links.
    std::unique_ptr<system::TemporaryFile> temporary_;
    system::File direct_;
    int64_t frames_ = 0;
};

}  // namespace pixmill::apps
