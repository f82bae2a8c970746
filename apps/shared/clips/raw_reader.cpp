#include "clips/layout_hints.hpp"
#include "clips/readers.hpp"
#include "clips/signatures.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

[[noreturn]] void ask_for_flags(const ByteReader& bytes, const std::string& path, const Image& image) {
    const std::string extension = extension_of(path);
    if (image.format.empty() && image.width == 0 && (extension == "y4m" || extension == "png")) {
        throw Failure(text("{} does not start as a {} file does; if it is raw frames, give --from and --size", path,
                           extension == "png" ? "PNG" : "Y4M"));
    }
    const std::string_view missing = !image.format.empty() ? "--size WxH"
                                     : image.width != 0    ? "--from FORMAT"
                                                           : "--from FORMAT and --size WxH";
    const auto length = bytes.remaining();
    throw UsageError(text("{} is neither Y4M nor PNG, so it is read as raw frames, which need {}{}", bytes.name(),
                          missing, length ? layout_hints(*length, image) : ""));
}

class RawReader final : public Source {
public:
    RawReader(std::unique_ptr<ByteReader> bytes, const std::string& path, const InputSettings& settings)
        : bytes_(std::move(bytes)), length_(bytes_->remaining()) {
        const Image& image = settings.image;
        const bool described = !image.format.empty() && image.width != 0;
        if (described) {
            clip_.image = image;
            clip_.strides = complete_strides(image, settings.strides);
            frame_bytes_ = static_cast<int64_t>(checked_frame_bytes(image, clip_.strides));
            if (length_) clip_.frames = *length_ / frame_bytes_;
        }
        if (!settings.raw) check_signature(path, described);
        if (!described) ask_for_flags(*bytes_, path, image);
        if (clip_.frames == 0) throw Failure(misfit(*length_));
        if (settings.interlaced) clip_.labels.scan = Scan::top_first;
        files_ = {bytes_->id()};
    }

    bool read(InputFrame& frame) override { return has_more() && whole(bytes_->read_frame(frame, frame_bytes_)); }
    bool skip() override { return has_more() && whole(bytes_->skip(frame_bytes_)); }
    bool has_more() override { return !bytes_->peek(1).empty(); }

    [[nodiscard]] std::string length_warning() const override {
        const int64_t length = bytes_->consumed() + bytes_->remaining().value_or(0);
        return length % frame_bytes_ != 0 ? misfit(length) : "";
    }

private:
    // Pixels can look like a signature, so it only counts for sure where the length does not fit either.
    void check_signature(const std::string& path, bool described) {
        const size_t waited_for =
            described && !length_ ? std::min<size_t>(frame_bytes_, kSignatureBytes) : kSignatureBytes;
        const auto foreign = recognise_other_type(bytes_->peek(waited_for), path);
        if (!foreign) return;
        if (!described || length_.value_or(0) % frame_bytes_ != 0) {
            throw Failure(text("{} is {}, not raw frames. {}", bytes_->name(), foreign->kind, foreign->advice));
        }
        notices_.push_back(
            {Notice::warning,
             text("{} starts like {}, but is read as raw frames as --from and --size say. If it is one: {}",
                  bytes_->name(), foreign->kind, foreign->advice)});
    }

    [[nodiscard]] bool whole(size_t count) const {
        if (static_cast<int64_t>(count) == frame_bytes_) return true;
        throw Failure(misfit(bytes_->consumed()));
    }

    [[nodiscard]] std::string misfit(int64_t length) const {
        return text("{} ends with a partial frame: {} of the {} bytes that {} takes, after {}{}", bytes_->name(),
                    length % frame_bytes_, frame_bytes_, describe(clip_.image),
                    counted(length / frame_bytes_, "whole frame"), layout_hints(length, clip_.image));
    }

    std::unique_ptr<ByteReader> bytes_;
    std::optional<int64_t> length_;
    int64_t frame_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_raw(std::unique_ptr<ByteReader> bytes, const std::string& path,
                                 const InputSettings& settings) {
    return std::make_unique<RawReader>(std::move(bytes), path, settings);
}

}  // namespace pixmill::apps
