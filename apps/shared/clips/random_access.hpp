// Frames by index, for work that is spread over processes or machines. Only regular files allow it.
#pragma once

#include "clips/source.hpp"

namespace pixmill::apps {

struct ClipIndex {
    ClipInfo clip;
    std::vector<FrameLocation> frames;  // From settings.start on.
    std::vector<system::FileId> files;  // All that the input consists of, which no output may replace.
    Notices notices;
};

// Finds up to `most` frames. Throws where one of those is partial or missing; later ones are not checked.
ClipIndex index_clip(const std::string& path, const InputSettings& settings, int64_t most);

// `frame` has checked_frame_bytes(clip.image, clip.padding) bytes.
void read_frame_at(const ClipInfo& clip, const FrameLocation& location, std::span<std::byte> frame);

// The files that an output of clip.frames frames consists of: one, or one a frame for numbered files.
std::vector<std::string> output_paths(const std::string& path, const ClipInfo& clip);

// Makes a new raw or Y4M file with its header and room for clip.frames frames.
void create_clip(const std::string& path, const ClipInfo& clip);

// Fills in a file from create_clip. Many may do so at once, and writing a frame twice does no harm.
class IndexedWriter {
public:
    IndexedWriter(const std::string& path, const ClipInfo& clip);

    void write(int64_t index, std::span<const std::byte> frame);

    // Waits until the frames are on the disk.
    void close();

private:
    system::File file_;
    int64_t header_bytes_;
    std::string frame_line_;
    size_t frame_bytes_;
};

// Makes a new file of one frame, and waits until it is on the disk.
void write_picture(const std::string& path, const ClipInfo& clip, std::span<const std::byte> frame);

}  // namespace pixmill::apps
