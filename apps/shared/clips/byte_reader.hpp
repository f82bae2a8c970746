// Reads a file or a pipe from start to end, with a look ahead.
#pragma once

#include <optional>
#include <string_view>

#include "clips/frame_memory.hpp"
#include "system/files.hpp"

namespace pixmill::apps {

// Each call gives fewer bytes than were asked for only at the input's end. A file that has shrunk has no end: it
// gives a Failure there.
class ByteReader {
public:
    // Of a pipe, whose bytes must be kept to look past them: the largest frame, and room for its file's headers.
    static constexpr int64_t kMostBytesAhead = int64_t{2112} << 20;

    explicit ByteReader(const std::string& path);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::string& name() const { return file_.name(); }  // For messages.
    [[nodiscard]] system::FileId id() const { return file_.status().id; }

    // The bytes consumed so far, and those left if the input is a regular file.
    [[nodiscard]] int64_t consumed() const { return consumed_; }
    [[nodiscard]] std::optional<int64_t> remaining() const;

    // These two consume nothing, and their results last until the next call.
    std::string_view peek(size_t count);
    std::string_view peek_line(size_t most);  // Ends with its line feed, if there is one within `most` bytes.

    // For files whose parts point at each other. These count from the next byte, and consume nothing either.
    int64_t available(int64_t most);
    size_t peek_at(int64_t offset, std::span<std::byte> bytes);

    size_t read(std::span<std::byte> bytes);
    size_t skip(size_t count);

    // Maps the bytes where that is quicker than reading them, unless a GPU wants them pinned.
    // A frame that is not whole is not kept.
    size_t read_frame(InputFrame& frame, size_t count);

private:
    size_t read_some(std::span<std::byte> bytes);
    bool fill();
    bool map(InputFrame& frame, size_t count);
    [[nodiscard]] std::string_view ahead() const { return std::string_view(buffer_).substr(start_); }

    std::string path_;
    system::File file_;
    bool seekable_ = false;
    int64_t size_at_start_ = 0;
    std::string buffer_;
    size_t start_ = 0;
    int64_t consumed_ = 0;
};

}  // namespace pixmill::apps
