#include "player/clip.hpp"

#include <algorithm>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::view {
namespace {

// A path that names nothing may be the pattern of a numbered sequence.
bool reads_only_once(const std::string& path) {
    const auto kind = cli::system::status_of(path).kind;
    return path == "-" || cli::system::names_open_file(path) ||
           (kind != cli::system::Kind::regular && kind != cli::system::Kind::missing);
}

std::string describe_frames(const cli::Source& source) { return cli::describe(source.footage().image); }

}  // namespace

Clip::Clip(std::string path, cli::InputSettings settings)
    : path_(std::move(path)), settings_(std::move(settings)), pipe_(reads_only_once(path_)) {
    open(settings_.start);
    footage_ = source_->footage();
    count_ = pipe_ ? std::nullopt : footage_.frames;
    settings_.raw = footage_.container == cli::Container::raw;  // Any warning about that has been given.
    if (!source_->remark().empty()) cli::note(source_->remark());
    if (!read_ahead()) throw cli::Failure(path_ + " holds no frames");
    frame_.swap(ahead_);
    ++index_;
    note_fault(source_->doubt());
}

Clip::~Clip() {
    if (reading_.valid()) cli::system::cancel_reads();
}

void Clip::open(int64_t start) {
    cli::InputSettings settings = settings_;
    settings.start = start;
    auto opened = cli::Input(path_, settings.raw).open(settings);
    if (source_ && !settings.raw && describe_frames(*opened) != describe_frames(*source_)) {
        throw cli::Failure(cli::text("{} has changed, and now holds {}", path_, describe_frames(*opened)));
    }
    source_ = std::move(opened);
    input_ = std::make_unique<cli::InputFrame>();
    index_ = start - 1;
}

// The copy keeps a frame whole, whatever happens to its file or to the frame after it.
bool Clip::read_ahead() {
    if (!source_->read(*input_)) return false;
    ahead_.assign(input_->data, input_->data + frame_bytes(source_->footage().image, source_->footage().strides));
    input_->confirm();
    return true;
}

void Clip::note_fault(const std::string& fault) {
    if (!fault.empty() && fault_.empty()) cli::note(fault);
    if (!fault.empty()) fault_ = fault;
}

bool Clip::take_next() {
    try {
        if (reading_.valid() ? reading_.get() : read_ahead()) {
            frame_.swap(ahead_);
            ++index_;
            return true;
        }
    } catch (const cli::Failure& error) {
        note_fault(error.what());
    }
    count_ = index_ + 1;
    return false;
}

bool Clip::next() {
    if (at_end()) {
        if (!pipe_ && fault_.empty()) take_next();  // Finds a partial frame, or that the file has grown.
        if (at_end()) return false;
        count_.reset();
        return true;
    }
    if (!pipe_) return take_next();
    const auto start_reading = [this] { reading_ = std::async(std::launch::async, &Clip::read_ahead, this); };
    if (!reading_.valid()) start_reading();
    if (reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready || !take_next()) return false;
    start_reading();
    return true;
}

void Clip::seek(int64_t wanted) {
    wanted = std::max<int64_t>(std::min(wanted, count_.value_or(INT64_MAX) - 1), 0);
    if (wanted == index_) return;
    if (wanted < index_) open(0);
    try {
        while (index_ + 1 < wanted && source_->skip()) ++index_;
    } catch (const cli::Failure& error) {
        note_fault(error.what());
    }
    if (index_ + 1 == wanted && take_next()) return;

    // The clip is shorter than it seemed, and its last frame has been skipped.
    count_ = index_ + 1;
    if (index_ >= 0) open(index_);
    if (!take_next()) throw cli::Failure(path_ + " has lost its frames");
}

cli::Footage Clip::footage_as(const std::string& format) const {
    cli::Footage changed = footage_;
    changed.image.format = format;
    changed.strides = cli::complete_strides(changed.image, settings_.strides);
    const auto needed = static_cast<int64_t>(cli::checked_frame_bytes(changed.image, changed.strides));
    const int64_t present = is_raw_file() ? cli::system::status_of(path_).size : std::ssize(frame_);
    if (needed > present) {
        throw cli::Failure(cli::text("{} takes {} bytes, but the {} has {}", cli::describe(changed.image), needed,
                                     is_raw_file() ? "file" : "frame", present));
    }
    return changed;
}

void Clip::set_format(const std::string& format) {
    const cli::Footage changed = footage_as(format);
    if (is_raw_file()) {
        settings_.image.format = format;
        count_ = cli::system::status_of(path_).size / static_cast<int64_t>(frame_bytes(changed.image, changed.strides));
        open(std::min(index_, *count_ - 1));
        if (!take_next()) throw cli::Failure(path_ + " has lost its frames");
        fault_ = source_->doubt();
    }
    footage_ = changed;
}

}  // namespace pixmill::view
