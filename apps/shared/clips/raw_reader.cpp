#include "clips/layout_hints.hpp"
#include "clips/readers.hpp"
#include "clips/signatures.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

[[noreturn]] void ask_for_settings(const ByteReader& bytes, const InputSettings& settings) {
    const Image& image = settings.image;
    const std::string extension = extension_of(bytes.path());
    if (image.format.empty() && image.width == 0 && (extension == "y4m" || extension == "png")) {
        throw Failure(text("{} does not start as a {} file does; if it is raw frames, give {} and {}", bytes.name(),
                           extension == "png" ? "PNG" : "Y4M", setting("from"), setting("size")));
    }
    std::vector<std::string> missing;
    if (image.format.empty()) missing.push_back(setting("from", "FORMAT"));
    if (image.width == 0) missing.push_back(setting("size", "WxH"));
    const auto length = bytes.remaining();
    throw UsageError(text("{} is neither Y4M nor PNG, so it is read as raw frames, which need {}{}", bytes.name(),
                          join(missing, " and "), length ? layout_hints(*length, image, settings.interlaced) : ""));
}

class RawReader final : public Source {
public:
    RawReader(std::unique_ptr<ByteReader> bytes, const InputSettings& settings)
        : bytes_(std::move(bytes)), length_(bytes_->remaining()) {
        const bool described = !settings.image.format.empty() && settings.image.width != 0;
        if (described) {
            clip_.image = settings.image;
            clip_.padding = settings.padding;
            frame_bytes_ = static_cast<int64_t>(checked_frame_bytes(clip_.image, clip_.padding));
            if (length_) clip_.frames = *length_ / frame_bytes_;
        }
        if (settings.interlaced) clip_.metadata.scan = Scan::top_first;
        if (!settings.raw) check_signature(described);
        if (!described) ask_for_settings(*bytes_, settings);
        if (clip_.frames == 0) throw Failure(partial_frame(*length_));
        if (const std::string warning = gstreamer_warning("in", clip_, length_); !warning.empty()) {
            notices_.push_back({Notice::warning, warning});
        }
        attach(*bytes_);
    }

    bool read(InputFrame& frame) override { return start_frame() && whole(bytes_->read_frame(frame, frame_bytes_)); }
    bool skip() override { return start_frame() && whole(bytes_->skip(frame_bytes_)); }
    bool has_more() override { return !bytes_->peek(1).empty(); }

    [[nodiscard]] std::string length_warning() const override {
        const int64_t length = bytes_->consumed() + bytes_->remaining().value_or(0);
        return length % frame_bytes_ != 0 ? partial_frame(length) : "";
    }

private:
    bool start_frame() {
        location_.offset = bytes_->consumed();
        return has_more();
    }

    // Pixels can look like a signature, so it only counts for sure where the length does not fit either.
    void check_signature(bool described) {
        const size_t waited_for =
            described && !length_ ? std::min<size_t>(frame_bytes_, kSignatureBytes) : kSignatureBytes;
        const auto other = recognise_other_type(bytes_->peek(waited_for), bytes_->path());
        if (!other) return;
        if (!described || length_.value_or(0) % frame_bytes_ != 0) {
            throw Failure(text("{} is {}, not raw frames. {}", bytes_->name(), other->kind, other->advice));
        }
        notices_.push_back(
            {Notice::warning, text("{} starts like {}, but is read as raw frames as {} and {} say. If it is one: {}",
                                   bytes_->name(), other->kind, setting("from"), setting("size"), other->advice)});
    }

    [[nodiscard]] bool whole(size_t count) const {
        if (static_cast<int64_t>(count) == frame_bytes_) return true;
        throw Failure(partial_frame(bytes_->consumed()));
    }

    [[nodiscard]] std::string partial_frame(int64_t length) const {
        return text("{} ends with a partial frame: {} of the {} bytes that {} takes, after {}{}", bytes_->name(),
                    length % frame_bytes_, frame_bytes_, describe(clip_.image),
                    counted(length / frame_bytes_, "whole frame"),
                    layout_hints(length, clip_.image, clip_.metadata.scan != Scan::progressive));
    }

    std::unique_ptr<ByteReader> bytes_;
    std::optional<int64_t> length_;
    int64_t frame_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_raw(std::unique_ptr<ByteReader> bytes, const InputSettings& settings) {
    return std::make_unique<RawReader>(std::move(bytes), settings);
}

}  // namespace pixmill::apps
