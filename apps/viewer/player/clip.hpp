// A file or a pipe of frames, with the current frame in memory.
#pragma once

#include <future>

#include "clips/source.hpp"
#include "player/raw_layout.hpp"

namespace pixmill::view {

class Clip {
public:
    // Reads the frame at settings.start.
    Clip(std::string path, apps::InputSettings settings);
    ~Clip();

    // With the layout that was last set.
    [[nodiscard]] const apps::ClipInfo& info() const { return info_; }
    [[nodiscard]] const std::vector<apps::system::FileId>& files() const { return source_->files(); }

    [[nodiscard]] const std::byte* frame() const { return frame_.data(); }
    [[nodiscard]] int64_t index() const { return index_; }
    [[nodiscard]] std::optional<int64_t> count() const { return count_; }
    [[nodiscard]] bool at_end() const { return count_ == index_ + 1; }

    // Why the clip ends sooner than its file, or empty.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    // A pipe only goes forward.
    [[nodiscard]] bool is_pipe() const { return pipe_; }

    // False at the end, and while a pipe's next frame has yet to come.
    bool next();

    // To the nearest frame that there is. Not for a pipe.
    void seek(int64_t wanted);

    // Only such a clip can be cut into frames anew.
    [[nodiscard]] bool is_raw_file() const;
    [[nodiscard]] int64_t offset() const { return settings_.offset; }

    // The most bytes that a frame could have.
    [[nodiscard]] int64_t room(int64_t offset) const;

    // What set_layout would make of the clip. Throws where there are too few bytes for that.
    [[nodiscard]] apps::ClipInfo info_as(const RawLayout& layout) const;

    // A raw file is cut into frames anew; elsewhere each frame's bytes get the new meaning.
    void set_layout(const RawLayout& layout);

private:
    void open(int64_t start);
    bool read_ahead();
    bool take_next();
    void note_fault(const std::string& fault);

    std::string path_;
    apps::InputSettings settings_;
    bool pipe_;
    std::unique_ptr<apps::Source> source_;
    std::unique_ptr<apps::InputFrame> input_;
    apps::ClipInfo info_;
    std::vector<std::byte> frame_;
    std::vector<std::byte> ahead_;
    int64_t index_ = -1;
    std::optional<int64_t> count_;
    std::string fault_;
    std::future<bool> reading_;  // A pipe is read on another thread, so that a slow writer does not freeze the window.
};

}  // namespace pixmill::view
