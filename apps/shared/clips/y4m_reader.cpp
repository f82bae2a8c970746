#include "clips/readers.hpp"
#include "clips/y4m.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

class Y4mReader final : public Source {
public:
    Y4mReader(std::unique_ptr<ByteReader> bytes, const InputSettings& settings) : bytes_(std::move(bytes)) {
        y4m::Header header;
        check_line_end();
        const std::string line = take_line("the Y4M header");
        try {
            header = y4m::parse_header(line);
            frame_bytes_ = checked_frame_bytes(header.image);
        } catch (const Failure& error) {
            fail(error.what());
        }
        clip_ = {Container::y4m, merge_with_header(header.image, settings, bytes_->name()), {}, header.metadata};
        if (const auto length = bytes_->remaining()) {
            clip_.frames = *length / static_cast<int64_t>(frame_bytes_ + y4m::kFrameMarker.size() + 1);
        }
        attach(*bytes_);
        notices_ = header.notices;
    }

    bool read(InputFrame& frame) override { return start_frame() && whole(bytes_->read_frame(frame, frame_bytes_)); }
    bool skip() override { return start_frame() && whole(bytes_->skip(frame_bytes_)); }

    // Editors and scripts append a line end to a file, and that is no frame.
    bool has_more() override {
        constexpr size_t kMostBlankBytes = 16;
        if (!trimmed(bytes_->peek(1)).empty()) return true;
        const std::string_view rest = bytes_->peek(kMostBlankBytes + 1);
        return rest.size() > kMostBlankBytes || !trimmed(rest).empty();
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { throw Failure(text("{}: {}", bytes_->name(), cause)); }

    // With CR alone for a line end, the header would seem to run on into the frames.
    void check_line_end() {
        if (bytes_->peek_line(y4m::kMostLineBytes).find("\rFRAME") == std::string_view::npos) return;
        fail("the Y4M header ends in CR; the file was written or copied as text, which damages its frames");
    }

    std::string take_line(std::string_view what) {
        std::string line(bytes_->peek_line(y4m::kMostLineBytes));
        if (!line.ends_with('\n')) {
            if (line.size() == y4m::kMostLineBytes) {
                fail(text("{} is longer than the limit of {} bytes", what, y4m::kMostLineBytes));
            }
            fail(text("the input ends {} into {}, before its line feed", counted(std::ssize(line), "byte"), what));
        }
        bytes_->skip(line.size());
        line.pop_back();
        return line;
    }

    bool start_frame() {
        if (!has_more()) return false;
        const int64_t offset = bytes_->consumed();
        const std::string found(bytes_->peek(y4m::kFrameMarker.size() + 1));
        const bool cut_in_marker = y4m::kFrameMarker.starts_with(found);
        if (!cut_in_marker && !y4m::is_frame_line(found.substr(0, found.find('\n')))) {
            if (y4m::kSignature.starts_with(found)) {
                fail(text("a second Y4M header stands at byte {}; convert joined files one by one", offset));
            }
            fail(
                text("no FRAME marker at byte {}, after {} of {} bytes, but '{}'; the file is damaged or its header "
                     "is wrong",
                     offset, counted(frames_, "frame"), frame_bytes_, printable(found)));
        }
        take_line("a FRAME line");
        location_.offset = bytes_->consumed();
        if (frames_ == 0) check_writer();
        return true;
    }

    // Recognises a known writer's wrong frame length. It runs before the first frame is read, which would be wrong too.
    void check_writer() {
        const auto fault = y4m::known_fault(clip_.image);
        if (!fault || frame_ends_at(frame_bytes_) || !frame_ends_at(fault->frame_bytes)) return;
        fail(text("its frames have {} bytes where {} takes {}. {}", fault->frame_bytes, describe(clip_.image),
                  frame_bytes_, fault->explanation));
    }

    bool frame_ends_at(size_t length) {
        const std::string_view ahead = bytes_->peek(length + y4m::kFrameMarker.size());
        return ahead.size() >= length && y4m::kFrameMarker.starts_with(ahead.substr(length));
    }

    bool whole(size_t count) {
        if (count != frame_bytes_) {
            throw Failure(text("{} ends with a partial frame: {} of the {} bytes that {} takes, after {}",
                               bytes_->name(), count, frame_bytes_, describe(clip_.image),
                               counted(frames_, "whole frame")));
        }
        ++frames_;
        return true;
    }

    std::unique_ptr<ByteReader> bytes_;
    size_t frame_bytes_ = 0;
    int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_y4m(std::unique_ptr<ByteReader> bytes, const InputSettings& settings) {
    return std::make_unique<Y4mReader>(std::move(bytes), settings);
}

}  // namespace pixmill::apps
