// Where frames go. A regular file appears under its name only once it is whole.
#pragma once

#include <memory>

#include "clips/clip_info.hpp"
#include "clips/frame_memory.hpp"
#include "clips/sequence.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// Whether the output is one file with room for one picture only, and the refusal of more frames for such a file.
bool holds_one_frame(const std::string& path, Container container);
void check_one_frame(Container container, int64_t frames);

// Refuses a path that is one of `inputs` or a folder, or a file that exists when `force` is not set.
void check_target(const std::string& path, const std::vector<system::FileId>& inputs, bool force);

// What comes before the first frame, and before each. Both are empty except in Y4M.
std::string file_header(const ClipInfo& clip);
std::string frame_header(const ClipInfo& clip);

// Warns if the numbered files that `path` names include others than the `frames` just written.
Notices stale_pictures(const std::string& path, const ClipInfo& clip, int64_t frames);

class Sink {
public:
    // Calls check_target at once. clip.frames is the most frames that will come, if that is known.
    // Interrupts are deferred while the sink has files to tidy, so the caller must watch system::interrupted().
    Sink(std::string path, ClipInfo clip, bool force, std::vector<system::FileId> inputs);

    [[nodiscard]] size_t frame_bytes() const { return frame_bytes_; }

    void write(FrameBuffer& frame);

    // The three ways to end. The last two return a sentence that says where the frames so far are, or nothing.
    Notices finish();
    std::string keep_partial();
    std::string discard();  // As the destructor does: an earlier file stays as it was.

private:
    void open(const std::string& path);
    void close();
    std::string publish_aside();
    system::File& file() { return temporary_ ? temporary_->file() : direct_; }

    std::string path_;
    ClipInfo clip_;
    bool force_;
    std::vector<system::FileId> inputs_;
    size_t frame_bytes_;
    std::optional<Sequence> sequence_;

    std::optional<system::DeferredInterrupts> deferral_;  // Outlives the temporary file.
    std::string target_;                                  // The open file's name, past any links.
    std::unique_ptr<system::TemporaryFile> temporary_;
    system::File direct_;
    int64_t frames_ = 0;
    int64_t whole_bytes_ = 0;  // Of the temporary file, up to the end of its last whole frame.
};

}  // namespace pixmill::apps
