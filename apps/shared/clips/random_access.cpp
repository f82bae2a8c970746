#include "clips/random_access.hpp"

#include "clips/readers.hpp"
#include "clips/sink.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

void check_frame_size(size_t given, size_t needed) {
    if (given != needed) throw UsageError(text("a frame of this clip takes {} bytes, not {}", needed, given));
}

}  // namespace

ClipIndex index_clip(const std::string& path, const InputSettings& settings, int64_t most) {
    if (reads_only_once(path)) {
        throw UsageError(text("{} is not a regular file, so its frames cannot be read by index", escaped(path)));
    }
    const auto source = Input(path, settings.raw).open(settings);
    ClipIndex index{source->clip(), {}, source->files(), source->notices()};
    while (std::ssize(index.frames) < most && source->skip()) index.frames.push_back(source->last_location());
    index.clip.frames = std::ssize(index.frames);
    if (const std::string warning = source->length_warning(); !warning.empty()) {
        index.notices.push_back({Notice::warning, warning});
    }
    return index;
}

void read_frame_at(const ClipInfo& clip, const FrameLocation& location, std::span<std::byte> frame) {
    check_frame_size(frame.size(), checked_frame_bytes(clip.image, clip.padding));
    ByteReader bytes(location.path);
    bytes.skip(location.offset);
    if (image_file_type(clip.container) != nullptr) return read_picture(bytes, clip, frame);
    if (bytes.read(frame) < frame.size()) {
        throw Failure(text("{} has become shorter, and ends in the frame at byte {}", bytes.name(), location.offset));
    }
}

std::vector<std::string> output_paths(const std::string& path, const ClipInfo& clip) {
    const int64_t frames = clip.frames.value_or(0);
    const auto sequence = Sequence::parse(path, clip.container);
    if (!sequence) {
        if (image_file_type(clip.container) != nullptr) check_one_frame(clip.container, frames);
        return {system::link_target(path)};
    }
    std::vector<std::string> paths;
    paths.reserve(frames);
    for (int64_t index = 0; index < frames; ++index) paths.push_back(sequence->path(clip.start_number + index));
    return paths;
}

void create_clip(const std::string& path, const ClipInfo& clip) {
    const std::string header = file_header(clip);
    const size_t step = frame_header(clip).size() + checked_frame_bytes(clip.image, clip.padding);
    system::File file = system::File::create(path);
    file.write(std::as_bytes(std::span(header)));
    file.resize(std::ssize(header) + clip.frames.value_or(0) * static_cast<int64_t>(step));
    file.sync();
    file.close();
}

IndexedWriter::IndexedWriter(const std::string& path, const ClipInfo& clip)
    : file_(system::File::open_to_write(path)),
      header_bytes_(std::ssize(file_header(clip))),
      frame_line_(frame_header(clip)),
      frame_bytes_(checked_frame_bytes(clip.image, clip.padding)) {}

void IndexedWriter::write(int64_t index, std::span<const std::byte> frame) {
    check_frame_size(frame.size(), frame_bytes_);
    file_.seek(header_bytes_ + index * static_cast<int64_t>(frame_line_.size() + frame_bytes_));
    file_.write(std::as_bytes(std::span(frame_line_)));
    file_.write(frame);
}

void IndexedWriter::close() {
    file_.sync();
    file_.close();
}

void write_picture(const std::string& path, const ClipInfo& clip, std::span<const std::byte> frame) {
    check_frame_size(frame.size(), checked_frame_bytes(clip.image, clip.padding));
    system::File file = system::File::create(path);
    if (const ImageFileType* type = image_file_type(clip.container)) {
        require_library(*type, file.name());  // The clip may come from another machine.
        type->write(file, clip, frame);
    } else {
        file.write(frame);
    }
    file.sync();
    file.close();
}

}  // namespace pixmill::apps
