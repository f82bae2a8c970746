#include "player/clip.hpp"

#include <algorithm>

#include "clips/stray_bits.hpp"
#include "messages/errors.hpp"
#include "messages/print.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::view {
namespace {

std::string describe_frames(const apps::Source& source) { return apps::describe(source.clip().image); }

}  // namespace

Clip::Clip(std::string path, apps::InputSettings settings)
    : path_(std::move(path)), settings_(std::move(settings)), pipe_(apps::reads_only_once(path_)) {
    open(settings_.start);
    info_ = source_->clip();
    count_ = pipe_ ? std::nullopt : info_.frames;
    settings_.raw = info_.container == apps::Container::raw;  // Reopening need not look for a signature again.
    apps::show(source_->notices());
    if (!read_ahead()) throw apps::Failure(apps::escaped(path_) + " holds no frames");
    frame_.swap(ahead_);
    ++index_;
    note_fault(source_->length_warning());
    const std::string warning = apps::StrayBits(info_).check(frame_.data());
    if (!warning.empty()) apps::note("warning: " + warning);
}

Clip::~Clip() {
    if (reading_.valid()) apps::system::cancel_reads();
}

void Clip::open(int64_t start) {
    apps::InputSettings settings = settings_;
    settings.start = start;
    auto opened = apps::Input(path_, settings.raw).open(settings);
    if (source_ && !settings.raw && describe_frames(*opened) != describe_frames(*source_)) {
        throw apps::Failure(
            apps::text("{} has changed, and now holds {}", apps::escaped(path_), describe_frames(*opened)));
    }
    source_ = std::move(opened);
    input_ = std::make_unique<apps::InputFrame>();
    index_ = start - 1;
}

// Copies the frame, since a mapping is lost if the file is cut and the next read reuses the buffer.
bool Clip::read_ahead() {
    if (!source_->read(*input_)) return false;
    ahead_.assign(input_->data,
                  input_->data + apps::checked_frame_bytes(source_->clip().image, source_->clip().padding));
    input_->confirm();
    return true;
}

void Clip::note_fault(const std::string& fault) {
    if (!fault.empty() && fault_.empty()) apps::note(fault);
    if (!fault.empty()) fault_ = fault;
}

bool Clip::take_next() {
    try {
        if (reading_.valid() ? reading_.get() : read_ahead()) {
            frame_.swap(ahead_);
            ++index_;
            return true;
        }
    } catch (const apps::Failure& error) {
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
    } catch (const apps::Failure& error) {
        note_fault(error.what());
    }
    if (index_ + 1 == wanted && take_next()) return;

    // The clip is shorter than it seemed, and its last frame has been skipped.
    count_ = index_ + 1;
    if (index_ >= 0) open(index_);
    if (!take_next()) throw apps::Failure(apps::escaped(path_) + " has lost its frames");
}

bool Clip::is_raw_file() const {
    return settings_.raw && !pipe_ && apps::system::status_of(path_).kind == apps::system::Kind::regular;
}

int64_t Clip::room(int64_t offset) const {
    if (!is_raw_file()) return std::ssize(frame_);
    const int64_t rest = std::max<int64_t>(apps::system::status_of(path_).size - offset, 0);
    return settings_.frame_bytes != 0 ? std::min(rest, settings_.frame_bytes) : rest;
}

apps::ClipInfo Clip::info_as(const RawLayout& layout) const {
    apps::ClipInfo changed = info_;
    changed.image = layout.image;
    changed.padding = layout.padding;
    const auto needed = static_cast<int64_t>(apps::checked_frame_bytes(changed.image, changed.padding));
    if (const int64_t present = room(layout.offset); needed > present) {
        throw apps::Failure(apps::text("{} takes {} bytes, but the {} has {}", apps::describe(changed.image), needed,
                                       is_raw_file() && present != settings_.frame_bytes ? "file" : "frame", present));
    }
    return changed;
}

void Clip::set_layout(const RawLayout& layout) {
    const apps::ClipInfo changed = info_as(layout);
    if (is_raw_file()) {
        const int64_t shown = index_;
        settings_.image = layout.image;
        settings_.padding = layout.padding;
        settings_.offset = layout.offset;
        open(0);
        count_ = source_->clip().frames;
        seek(shown);
        fault_ = source_->length_warning();
    }
    info_ = changed;
}

}  // namespace pixmill::view
