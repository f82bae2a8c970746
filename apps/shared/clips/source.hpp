// Where frames come from.
#pragma once

#include <memory>

#include "clips/byte_reader.hpp"
#include "clips/clip_info.hpp"
#include "clips/frame_memory.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// Where a frame's pixels, or its picture in an image file, start.
struct FrameLocation {
    std::string path;
    int64_t offset = 0;
};

class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] const ClipInfo& clip() const { return clip_; }

    // The files that it reads, which no output may replace.
    [[nodiscard]] const std::vector<system::FileId>& files() const { return files_; }

    // What the user should know about the header or the settings.
    [[nodiscard]] const Notices& notices() const { return notices_; }

    // Whether frames are gone once they are read, as from a pipe or a capture device.
    [[nodiscard]] bool is_live() const { return live_; }

    // Each returns false at the end, and throws Failure where a frame is damaged or not whole.
    virtual bool read(InputFrame& frame) = 0;
    virtual bool skip() = 0;
    virtual bool has_more() = 0;

    // Of the frame that was last read or skipped.
    [[nodiscard]] const FrameLocation& last_location() const { return location_; }

    // Not empty if the input's length is not a whole number of frames, which suggests that the settings are wrong.
    [[nodiscard]] virtual std::string length_warning() const { return {}; }

protected:
    // For a source that reads one file or pipe.
    void attach(const ByteReader& bytes) {
        files_ = {bytes.id()};
        live_ = !bytes.remaining();
        location_.path = bytes.path();
    }

    ClipInfo clip_;
    std::vector<system::FileId> files_;
    Notices notices_;
    bool live_ = false;
    FrameLocation location_;
};

// What the user says about an input. A header fills in the rest.
struct InputSettings {
    Image image;
    Padding padding;
    bool interlaced = false;
    bool raw = false;
    int64_t start = 0;
    int64_t offset = 0;       // The bytes before a raw file's first frame.
    int64_t frame_bytes = 0;  // From the start of one raw frame to that of the next; 0 if nothing lies between them.
    std::optional<int64_t> start_number{};  // The first numbered file to read, if not the lowest.
    int target_depth = 0;  // The output's bits per sample, or 0. A PNG's sBIT acts only where the file has more.
};

// An input that has been recognised by its first bytes, but not yet read.
class Input {
public:
    Input(std::string path, bool raw);

    [[nodiscard]] Container container() const { return container_; }
    [[nodiscard]] bool is_numbered() const { return numbered_; }

    // Pixels can match a short signature, so one gives way to settings that describe raw frames of the input's length.
    [[nodiscard]] bool is_raw(const InputSettings& settings) const;

    // The source stands at settings.start. Can be called once.
    std::unique_ptr<Source> open(const InputSettings& settings);

private:
    std::string path_;
    std::unique_ptr<ByteReader> bytes_;  // Null for a numbered sequence.
    Container container_ = Container::raw;
    bool numbered_ = false;
};

// Whether the path names a pipe or a device.
bool reads_only_once(const std::string& path);

}  // namespace pixmill::apps
