// Where frames come from.
#pragma once

#include <memory>

#include "io/byte_reader.hpp"
#include "io/footage.hpp"
#include "io/frame_memory.hpp"

namespace pixmill::cli {

class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] const Footage& footage() const { return footage_; }

    // The files that it reads, which no output may replace.
    [[nodiscard]] const std::vector<system::FileId>& files() const { return files_; }

    // Each returns false at the end, and throws Failure where a frame is damaged or not whole.
    virtual bool read(InputFrame& frame) = 0;
    virtual bool skip() = 0;
    virtual bool has_more() = 0;

    // Why the frames read so far may be wrong although the reading stopped before any fault; or empty.
    [[nodiscard]] virtual std::string doubt() const { return {}; }

    // Something that is worth a note, or empty.
    [[nodiscard]] const std::string& remark() const { return remark_; }

protected:
    Footage footage_;
    std::vector<system::FileId> files_;
    std::string remark_;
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

}  // namespace pixmill::cli
