#include "clips/byte_reader.hpp"

#include <algorithm>
#include <cstring>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

constexpr size_t kChunkBytes = 16384;
constexpr size_t kLeastMappedBytes = size_t{256} << 10;

}  // namespace

ByteReader::ByteReader(const std::string& path) : path_(path), file_(system::File::open_to_read(path)) {
    const system::FileStatus status = file_.status();
    if (status.kind == system::Kind::directory)
        throw Failure(text("cannot read {}: it is a folder", name()), std::errc::is_a_directory);
    if (status.kind == system::Kind::terminal) throw UsageError(text("{} is a terminal; pipe frames in", name()));
    seekable_ = status.kind == system::Kind::regular && status.size > 0;  // The kernel's own files claim to be empty.
    size_at_start_ = status.size;
}

std::optional<int64_t> ByteReader::remaining() const {
    if (!seekable_) return std::nullopt;
    return std::max<int64_t>(file_.status().size - file_.position(), 0) + std::ssize(ahead());
}

size_t ByteReader::read_some(std::span<std::byte> bytes) {
    const size_t count = file_.read_some(bytes);
    if (count > 0 || !seekable_) return count;
    const int64_t size = file_.status().size;
    const int64_t earlier = std::max(size_at_start_, file_.position());
    if (size >= earlier) return 0;
    throw Failure(text("{} was cut short while it was being read, from {} bytes to {}", name(), earlier, size));
}

bool ByteReader::fill() {
    std::array<char, kChunkBytes> chunk;
    const size_t count = read_some(std::as_writable_bytes(std::span(chunk)));
    buffer_.erase(0, std::exchange(start_, 0));
    buffer_.append(chunk.data(), count);
    return count > 0;
}

std::string_view ByteReader::peek(size_t count) {
    while (ahead().size() < count && fill()) {
    }
    return ahead().substr(0, count);
}

std::string_view ByteReader::peek_line(size_t most) {
    while (ahead().find('\n') == std::string_view::npos && ahead().size() < most && fill()) {
    }
    const std::string_view line = ahead().substr(0, most);
    const size_t end = line.find('\n');
    return end == std::string_view::npos ? line : line.substr(0, end + 1);
}

int64_t ByteReader::available(int64_t most) {
    if (most <= std::ssize(ahead())) return most;
    if (seekable_) return std::min(most, *remaining());
    if (most > kMostBytesAhead) {
        throw Failure(text("{} is damaged or too large: its picture reaches to byte {}, and the limit for a pipe is {}",
                           name(), most, kMostBytesAhead));
    }
    return std::ssize(peek(most));
}

size_t ByteReader::peek_at(int64_t offset, std::span<std::byte> bytes) {
    const int64_t end = available(offset + std::ssize(bytes));
    if (end <= offset) return 0;
    bytes = bytes.first(end - offset);
    if (end <= std::ssize(ahead())) return ahead().copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), offset);
    const int64_t position = file_.position();
    file_.seek(position - std::ssize(ahead()) + offset);
    size_t done = 0;
    for (size_t count = 1; count > 0 && done < bytes.size(); done += count) count = read_some(bytes.subspan(done));
    file_.seek(position);
    return done;
}

size_t ByteReader::read(std::span<std::byte> bytes) {
    if (bytes.size() < kChunkBytes) peek(bytes.size());
    size_t done = std::min(bytes.size(), ahead().size());
    std::memcpy(bytes.data(), ahead().data(), done);
    start_ += done;
    while (done < bytes.size()) {
        const size_t count = read_some(bytes.subspan(done));
        if (count == 0) break;
        done += count;
    }
    consumed_ += static_cast<int64_t>(done);
    return done;
}

size_t ByteReader::skip(size_t count) {
    size_t done = 0;
    if (seekable_ && count > ahead().size()) {
        done = std::min(count, static_cast<size_t>(*remaining()));
        file_.seek(file_.position() - std::ssize(ahead()) + static_cast<int64_t>(done));
        start_ = buffer_.size();
    } else {
        while (done < count && (!ahead().empty() || fill())) {
            const size_t step = std::min(count - done, ahead().size());
            start_ += step;
            done += step;
        }
    }
    consumed_ += static_cast<int64_t>(done);
    return done;
}

bool ByteReader::map(InputFrame& frame, size_t count) {
    auto mapping = std::make_unique<system::Mapping>(file_, file_.position() - std::ssize(ahead()), count);
    if (mapping->data() == nullptr) return false;
    frame.data = mapping->data();
    frame.mapping = std::move(mapping);
    return true;
}

size_t ByteReader::read_frame(InputFrame& frame, size_t count) {
    frame.mapping.reset();
    if (seekable_ && count >= kLeastMappedBytes) {
        if (*remaining() < static_cast<int64_t>(count)) return skip(static_cast<size_t>(*remaining()));
        if (!frame.buffer.pinned_for && map(frame, count)) return skip(count);
    }
    const std::span<std::byte> bytes = frame.buffer.bytes(count);
    frame.data = bytes.data();
    return read(bytes);
}

}  // namespace pixmill::apps
