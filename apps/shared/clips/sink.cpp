#include "clips/sink.hpp"

#include <algorithm>

#include "clips/png.hpp"
#include "clips/y4m.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

using system::Kind;

// As FFmpeg numbers them.
constexpr int64_t kFirstNumber = 1;

bool is_written_directly(const std::string& path) {
    const Kind kind = system::status_of(path).kind;
    return system::names_open_file(path) || (kind != Kind::missing && kind != Kind::regular);
}

}  // namespace

bool holds_one_frame(const std::string& path, Container container) {
    return container == Container::png && !Sequence::parse(path) && !is_written_directly(path);
}

Sink::Sink(std::string path, ClipInfo clip, bool force, std::vector<system::FileId> inputs)
    : path_(std::move(path)),
      clip_(std::move(clip)),
      force_(force),
      inputs_(std::move(inputs)),
      frame_bytes_(checked_frame_bytes(clip_.image, clip_.strides)),
      sequence_(clip_.container == Container::png ? Sequence::parse(path_) : std::nullopt) {
    if (!sequence_) {
        open(path_);
        return;
    }
    for (const int64_t number : sequence_->existing()) {
        const int64_t index = number - kFirstNumber;
        if (index >= 0 && (!clip_.frames || index < *clip_.frames)) check_target(sequence_->path(number));
    }
}

bool Sink::is_input(const system::FileStatus& status) const {
    // A socket or a device such as /dev/null can serve both ways at once.
    const bool holds_data = status.kind == Kind::regular || status.kind == Kind::disk || status.kind == Kind::pipe;
    return holds_data && std::ranges::find(inputs_, status.id) != inputs_.end();
}

void Sink::check_target(const std::string& path) const {
    const system::FileStatus status = system::status_of(path);
    if (is_input(status)) {
        throw UsageError(
            text("the input and {} are the same file; write to another name", path == "-" ? "standard output" : path));
    }
    if (status.kind == Kind::directory) throw Failure(text("cannot write {}: it is a folder", path));
    if (status.kind == Kind::regular && !force_ && !system::names_open_file(path)) {
        throw Failure(text("{} exists; add --force to replace it", path));
    }
}

void Sink::open(const std::string& path) {
    check_target(path);
    if (!is_written_directly(path)) {
        target_ = system::link_target(path);
        temporary_ = std::make_unique<system::TemporaryFile>(target_);
        return;
    }
    direct_ = system::File::open_to_write(path);
    if (path == "-" && direct_.status().kind == Kind::terminal && !force_) {
        throw UsageError("standard output is a terminal; pipe the frames on, name a file, or add --force");
    }
}

void Sink::write(FrameBuffer& frame) {
    if (sequence_) open(sequence_->path(kFirstNumber + frames_));
    if (clip_.container == Container::y4m) {
        const std::string header = frames_ == 0 ? y4m::header_line(clip_.image, clip_.labels) : "";
        const std::string lines = text("{}{}\n", header, y4m::kFrameMarker);
        file().write(std::as_bytes(std::span(lines)));
    }
    if (clip_.container == Container::png) {
        png::write(file(), clip_.image, frame.bytes(frame_bytes_));
    } else {
        frame.drain_to(file());
    }
    if (sequence_) close();
    ++frames_;
}

void Sink::close() {
    direct_.close();
    if (temporary_ && !temporary_->publish(target_, force_)) {
        throw Failure(text("{} appeared while it was being written, so the output is in {}", target_, publish_aside()));
    }
    temporary_.reset();
}

Notices Sink::finish() {
    close();
    if (!sequence_ || frames_ == 0) return {};
    const std::vector<int64_t> numbers = sequence_->existing();
    const auto stale = std::ranges::find_if(
        numbers, [&](int64_t number) { return number < kFirstNumber || number >= kFirstNumber + frames_; });
    if (stale == numbers.end()) return {};
    return {{Notice::warning, text("{} is from before, and a reader of {} would take it for part of this clip",
                                   sequence_->path(*stale), path_)}};
}

std::string Sink::publish_aside() {
    for (int attempt = 0;; ++attempt) {
        std::string path = attempt == 0 ? target_ + ".partial" : text("{}.partial.{}", target_, attempt);
        if (temporary_->publish(path, false)) return path;
    }
}

std::string Sink::keep_partial() {
    if (frames_ == 0) return {};
    const std::string place = temporary_ ? publish_aside() : sequence_ ? path_ : direct_.name();
    return text("Wrote {} to {}.", counted(frames_, "whole frame"), place);
}

}  // namespace pixmill::apps
