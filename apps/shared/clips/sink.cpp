#include "clips/sink.hpp"

#include <algorithm>

#include "clips/image_file.hpp"
#include "clips/y4m.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

using system::Kind;

bool is_written_directly(const std::string& path) {
    const Kind kind = system::status_of(path).kind;
    return system::names_open_file(path) || (kind != Kind::missing && kind != Kind::regular);
}

// Shortens the file's name, between two characters, where the suffix would not fit otherwise.
std::string with_suffix(const std::string& path, const std::string& suffix) {
    constexpr size_t kLongestName = 255;
    size_t end = std::min(path.size(), system::name_start(path) + kLongestName - suffix.size());
    while (end > system::name_start(path) && (path[end] & 0xC0) == 0x80) --end;
    return path.substr(0, end) + suffix;
}

}  // namespace

bool holds_one_frame(const std::string& path, Container container) {
    return image_file_type(container) != nullptr && !Sequence::parse(path) && !is_written_directly(path);
}

void check_one_frame(Container container, int64_t frames) {
    if (frames <= 1) return;
    const ImageFileType& type = *image_file_type(container);
    throw UsageError(text("{} holds one frame; for more, number the name, as in frame%04d.{}", a_file_of(type),
                          type.extensions.front()));
}

void check_target(const std::string& path, const std::vector<system::FileId>& inputs, bool force) {
    const system::FileStatus status = system::status_of(path);
    const std::string name = path == "-" ? "standard output" : escaped(path);
    // A socket or a device such as /dev/null can be read and written at once.
    const bool holds_data = status.kind == Kind::regular || status.kind == Kind::disk || status.kind == Kind::pipe;
    if (holds_data && std::ranges::find(inputs, status.id) != inputs.end()) {
        throw UsageError(text("the input and {} are the same file; write to another name", name));
    }
    if (status.kind == Kind::directory) {
        throw Failure(text("cannot write {}: it is a folder", name), std::errc::is_a_directory);
    }
    if (status.kind == Kind::regular && !force && !system::names_open_file(path)) {
        throw Failure(text("{} exists; add {} to replace it", name, setting("force")), std::errc::file_exists);
    }
}

std::string file_header(const ClipInfo& clip) {
    return clip.container == Container::y4m ? y4m::header_line(clip.image, clip.metadata) : "";
}

std::string frame_header(const ClipInfo& clip) {
    return clip.container == Container::y4m ? text("{}\n", y4m::kFrameMarker) : "";
}

Notices stale_pictures(const std::string& path, const ClipInfo& clip, int64_t frames) {
    const auto sequence = Sequence::parse(path, clip.container);
    if (!sequence) return {};
    for (const int64_t number : sequence->existing()) {
        if (number >= clip.start_number && number - clip.start_number < frames) continue;
        return {{Notice::warning, text("{} is from before, and a reader of {} would take it for part of this clip",
                                       escaped(sequence->path(number)), escaped(path))}};
    }
    return {};
}

Sink::Sink(std::string path, ClipInfo clip, bool force, std::vector<system::FileId> inputs)
    : path_(std::move(path)),
      clip_(std::move(clip)),
      force_(force),
      inputs_(std::move(inputs)),
      frame_bytes_(checked_frame_bytes(clip_.image, clip_.padding)),
      sequence_(Sequence::parse(path_, clip_.container)) {
    if (!sequence_) {
        open(path_);
        return;
    }
    deferral_.emplace();
    for (const int64_t number : sequence_->existing()) {
        const int64_t index = number - clip_.start_number;
        if (index >= 0 && (!clip_.frames || index < *clip_.frames))
            check_target(sequence_->path(number), inputs_, force_);
    }
}

void Sink::open(const std::string& path) {
    check_target(path, inputs_, force_);
    if (!is_written_directly(path)) {
        if (!deferral_) deferral_.emplace();
        target_ = system::link_target(path);
        temporary_ = std::make_unique<system::TemporaryFile>(target_);
        return;
    }
    deferral_.reset();  // Writing to a pipe can block for ever.
    direct_ = system::File::open_to_write(path);
    if (path == "-" && direct_.status().kind == Kind::terminal && !force_) {
        throw UsageError("standard output is a terminal; pipe the frames on, name a file, or add --force");
    }
}

void Sink::write(FrameBuffer& frame) {
    if (sequence_) open(sequence_->path(clip_.start_number + frames_));
    const std::string lines = (frames_ == 0 ? file_header(clip_) : "") + frame_header(clip_);
    file().write(std::as_bytes(std::span(lines)));
    if (const ImageFileType* type = image_file_type(clip_.container)) {
        type->write(file(), clip_, frame.bytes(frame_bytes_));
    } else {
        frame.drain_to(file());
    }
    if (sequence_) close();
    if (temporary_) whole_bytes_ = file().position();
    ++frames_;
}

void Sink::close() {
    file().close();
    if (!temporary_) return;
    try {
        if (!temporary_->publish(target_, force_)) {
            throw Failure(text("{} appeared while it was being written", escaped(target_)));
        }
    } catch (const Failure& failure) {
        throw Failure(text("{}, so the output is in {}", failure.what(), publish_aside()));
    }
    temporary_.reset();
}

Notices Sink::finish() {
    close();
    return sequence_ && frames_ > 0 ? stale_pictures(path_, clip_, frames_) : Notices{};
}

// Returns the name that the temporary file gets. It never fails, so that the first cause is the one reported.
std::string Sink::publish_aside() {
    const auto temporary = std::move(temporary_);
    try {
        for (int attempt = 0;; ++attempt) {
            const std::string path = with_suffix(target_, attempt == 0 ? ".partial" : text(".partial.{}", attempt));
            if (path != target_ && temporary->publish(path, false)) return escaped(path);
        }
    } catch (const Failure&) {
        return escaped(temporary->keep());
    }
}

std::string Sink::keep_partial() {
    if (frames_ == 0 || sequence_ || !temporary_) return discard();
    std::string remainder;
    try {
        if (file().status().size > whole_bytes_) file().resize(whole_bytes_);
    } catch (const Failure&) {
        remainder = ", and part of the next,";
    }
    return text("Wrote {}{} to {}.", counted(frames_, "whole frame"), remainder, publish_aside());
}

std::string Sink::discard() {
    const bool dropped = temporary_ && !sequence_;
    temporary_.reset();
    if (frames_ == 0 || dropped) return {};
    return text("Wrote {} to {}.", counted(frames_, "whole frame"), sequence_ ? escaped(path_) : direct_.name());
}

}  // namespace pixmill::apps
