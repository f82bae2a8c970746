// Where frames come from.
#pragma once

#include <memory>

#include "clips/byte_reader.hpp"
#include "clips/clip_info.hpp"
#include "clips/frame_memory.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] const ClipInfo& clip() const { return clip_; }

    // The files that it reads, which no output may replace.
    [[nodiscard]] const std::vector<system::FileId>& files() const { return files_; }

    // Each returns false at the end, and throws Failure where a frame is damaged or not whole.
    virtual bool read(InputFrame& frame) = 0;
    virtual bool skip() = 0;
    virtual bool has_more() = 0;

    // Why the frames read so far may be wrong although the reading stopped before any fault; or empty.
    [[nodiscard]] virtual std::string length_warning() const { return {}; }

    // What the user should know about the header.
    [[nodiscard]] const Notices& notices() const { return notices_; }

protected:
    ClipInfo clip_;
    std::vector<system::FileId> files_;
    Notices notices_;
};

// What the flags say about an input. A header fills in the rest.
struct InputSettings {
    Image image;
    std::vector<int64_t> strides;
    bool interlaced = false;
    bool raw = false;
    int64_t start = 0;
};

// An input that has been recognised by its first bytes, but not yet read.
class Input {
public:
    Input(std::string path, bool raw);

    [[nodiscard]] Container container() const { return container_; }

    // The source stands at settings.start. Can be called once.
    std::unique_ptr<Source> open(const InputSettings& settings);

private:
    std::string path_;
    std::unique_ptr<ByteReader> bytes_;  // Null for a numbered sequence.
    Container container_ = Container::raw;
};

}  // namespace pixmill::apps
