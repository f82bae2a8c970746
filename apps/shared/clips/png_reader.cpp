#include "clips/numbered_input.hpp"
#include "clips/png.hpp"
#include "clips/readers.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

Image image_of(const png::Decoder& picture) {
    return {picture.kind().format(), picture.size().width, picture.size().height, {}, picture.range()};
}

bool is_limited(Range range) { return range == Range::limited; }

void decode(png::Decoder& picture, const std::string& name, const ClipInfo& clip, std::span<std::byte> pixels) {
    const png::Kind kind = png::kind_for(clip.image.format);
    if (picture.size() != Size{clip.image.width, clip.image.height} || (picture.kind() | kind) != kind) {
        throw Failure(text("{} holds {}, but the pictures before it are {}", name, describe(image_of(picture)),
                           describe(clip.image)));
    }
    picture.read(clip, pixels);
}

// Every picture is read as one kind, with the first one's size and tags.
class PngSource : public Source {
protected:
    void describe_pictures(const png::Decoder& first, png::Kind kind, InputSettings settings, const std::string& name) {
        Image header = image_of(first);
        header.format = kind.format();
        std::string& given = settings.image.format;
        if (!given.empty() && png::holds(given)) given = png::kind_for(given).format();
        clip_.container = Container::png;
        clip_.image = merge_with_header(header, settings, name);
        clip_.metadata.cicp = first.cicp();
        clip_.metadata.hdr = first.hdr();
        clip_.target_depth = settings.target_depth;
        if (first.has_oblong_pixels() && clip_.image.aspect.numerator == 0) {
            notices_.push_back({Notice::note, text("the pixels of {} count as square, although its pHYs chunk says "
                                                   "otherwise; {} gives their shape",
                                                   name, setting("in-aspect"))});
        }
        range_given_ = settings.image.range != Range::unspecified;
        frame_bytes_ = checked_frame_bytes(clip_.image);
    }

    void check_range(const png::Decoder& picture, const std::string& name) const {
        if (range_given_ || is_limited(picture.range()) == is_limited(clip_.image.range)) return;
        throw Failure(text("{} has {} range, unlike the pictures before it; convert them apart, or give {}", name,
                           is_limited(picture.range()) ? "limited" : "full", setting("in-range")));
    }

    void read_frame(png::Decoder& picture, const std::string& name, InputFrame& frame) const {
        check_range(picture, name);
        const std::span<std::byte> pixels = frame.buffer.bytes(frame_bytes_);
        decode(picture, name, clip_, pixels);
        frame.data = pixels.data();
    }

private:
    bool range_given_ = false;
    size_t frame_bytes_ = 0;
};

class PngStream final : public PngSource {
public:
    PngStream(std::unique_ptr<ByteReader> bytes, const InputSettings& settings)
        : bytes_(std::move(bytes)), next_(std::make_unique<png::Decoder>(*bytes_)) {
        describe_pictures(*next_, next_->kind(), settings, bytes_->name());
        attach(*bytes_);
        if (next_->animated()) {
            notices_.push_back(
                {Notice::warning, text("{} is animated; only its still picture is read", bytes_->name())});
        }
    }

    bool read(InputFrame& frame) override {
        if (!has_more()) return false;
        if (!next_) location_.offset = bytes_->consumed();
        const auto picture = next_ ? std::move(next_) : std::make_unique<png::Decoder>(*bytes_);
        read_frame(*picture, bytes_->name(), frame);
        return true;
    }

    bool skip() override {
        InputFrame unused;
        return read(unused);
    }

    // Other bytes after a picture's end are common, and harmless.
    bool has_more() override {
        if (next_) return true;
        const std::string_view ahead = bytes_->peek(png::kSignature.size());
        return !ahead.empty() && png::kSignature.starts_with(ahead);
    }

private:
    std::unique_ptr<ByteReader> bytes_;
    std::unique_ptr<png::Decoder> next_;
};

class PngSequence final : public PngSource {
public:
    PngSequence(const std::string& pattern, const InputSettings& settings)
        : numbered_(pattern, settings.start_number), start_(settings.start) {
        files_ = numbered_.ids();
        ByteReader bytes(numbered_.path(0));
        const png::Decoder picture(bytes);
        describe_pictures(picture, picture.kind() | widest_kind(), settings, bytes.name());
        clip_.frames = numbered_.count();
    }

    bool read(InputFrame& frame) override {
        if (!advance()) return false;
        ByteReader bytes(location_.path);
        png::Decoder picture(bytes);
        read_frame(picture, bytes.name(), frame);
        return true;
    }

    bool skip() override {
        if (!advance()) return false;
        if (numbered_.done() <= start_) return true;
        ByteReader bytes(location_.path);
        check_range(png::Decoder(bytes), bytes.name());
        return true;
    }

    bool has_more() override { return numbered_.has_more(); }

private:
    bool advance() {
        const auto path = numbered_.next();
        if (path) location_.path = *path;
        return path.has_value();
    }

    // Optimisers store each picture in the least that it needs, so a black first frame may be gray.
    [[nodiscard]] png::Kind widest_kind() const {
        png::Kind widest;
        try {
            for (int64_t index = 1; index < numbered_.count(); ++index) {
                ByteReader bytes(numbered_.path(index));
                widest = widest | png::Decoder(bytes).kind();
            }
        } catch (const Failure&) {
            // Reported when its turn comes, so that the frames before it are kept.
        }
        return widest;
    }

    NumberedInput numbered_;
    int64_t start_;  // Pictures before this one are not looked at again.
};

}  // namespace

void read_picture(ByteReader& bytes, const ClipInfo& clip, std::span<std::byte> frame) {
    png::Decoder picture(bytes);
    decode(picture, bytes.name(), clip, frame);
}

std::unique_ptr<Source> read_png(std::unique_ptr<ByteReader> bytes, const InputSettings& settings) {
    return std::make_unique<PngStream>(std::move(bytes), settings);
}

std::unique_ptr<Source> read_png_sequence(const std::string& pattern, const InputSettings& settings) {
    return std::make_unique<PngSequence>(pattern, settings);
}

}  // namespace pixmill::apps
