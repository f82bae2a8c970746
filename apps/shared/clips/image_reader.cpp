// Pictures of any type of image file as a clip: one or several in a file or a pipe, or numbered files.
#include <algorithm>

#include "clips/image_file.hpp"
#include "clips/numbered_input.hpp"
#include "clips/readers.hpp"
#include "clips/signatures.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

bool is_limited(Range range) { return range == Range::limited; }

// The format that loses nothing of either, where the type can give one; else the first.
std::string common_format(const ImageFileType& type, const std::string& first, const std::string& second) {
    return type.widens ? type.nearest_format(kind_of(first) | kind_of(second)) : first;
}

void decode(ImageDecoder& picture, const std::string& name, const ClipInfo& clip, std::span<std::byte> pixels) {
    const Image& image = picture.header().image;
    const std::string format = format_info(clip.image.format).name;
    if (image.width != clip.image.width || image.height != clip.image.height ||
        common_format(*image_file_type(clip.container), image.format, format) != format) {
        throw Failure(
            text("{} holds {}, but the pictures before it are {}", name, describe(image), describe(clip.image)));
    }
    picture.read(clip, pixels);
}

// Every picture is read in one format, with the first one's size and tags.
class ImageSource : public Source {
protected:
    explicit ImageSource(const ImageFileType& type) : type_(type) {}

    void describe_pictures(const ImageHeader& first, InputSettings settings, const std::string& name) {
        std::string& given = settings.image.format;
        const std::string& found = first.image.format;
        const auto is_held = [&](const std::string& format) { return !type_.stored_format(format).empty(); };
        if (!given.empty() && is_held(given) && is_held(found) && kind_of(given) == kind_of(found)) given = found;
        clip_.container = type_.container;
        clip_.image = merge_with_header(first.image, settings, name);
        clip_.metadata = first.metadata;
        clip_.target_depth = settings.target_depth;
        if (first.oblong_pixels && clip_.image.aspect.numerator == 0) {
            notices_.push_back({Notice::note, text("the pixels of {} count as square, although its pHYs chunk says "
                                                   "otherwise; {} gives their shape",
                                                   name, setting("in-aspect"))});
        }
        std::ranges::copy(first.notices, std::back_inserter(notices_));
        range_given_ = settings.image.range != Range::unspecified;
        frame_bytes_ = checked_frame_bytes(clip_.image);
    }

    void check_range(const ImageDecoder& picture, const std::string& name) const {
        const bool limited = is_limited(picture.header().image.range);
        if (range_given_ || limited == is_limited(clip_.image.range)) return;
        throw Failure(text("{} has {} range, unlike the pictures before it; convert them apart, or give {}", name,
                           limited ? "limited" : "full", setting("in-range")));
    }

    void read_frame(ImageDecoder& picture, const std::string& name, InputFrame& frame) const {
        check_range(picture, name);
        const std::span<std::byte> pixels = frame.buffer.bytes(frame_bytes_);
        decode(picture, name, clip_, pixels);
        frame.data = pixels.data();
    }

    const ImageFileType& type_;

private:
    bool range_given_ = false;
    size_t frame_bytes_ = 0;
};

class ImageStream final : public ImageSource {
public:
    ImageStream(const ImageFileType& type, std::unique_ptr<ByteReader> bytes, const InputSettings& settings)
        : ImageSource(type), bytes_(std::move(bytes)), next_(type.open(*bytes_)) {
        describe_pictures(next_->header(), settings, bytes_->name());
        attach(*bytes_);
    }

    bool read(InputFrame& frame) override {
        if (!has_more()) return false;
        if (!next_) location_.offset = bytes_->consumed();
        const auto picture = next_ ? std::move(next_) : type_.open(*bytes_);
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
        const std::string_view ahead = bytes_->peek(type_.signatures.front().size());
        if (ahead.empty()) return false;
        stray_ = std::ranges::none_of(type_.signatures, [&](auto signature) { return signature.starts_with(ahead); });
        return !stray_;
    }

    // Without an end marker, such bytes may belong to the picture, and hide the next ones of a pipe.
    [[nodiscard]] std::string length_warning() const override {
        if (!stray_ || type_.delimited || !is_live()) return {};
        return text("no {} picture starts at byte {} of {}, so the rest is not read", type_.name, bytes_->consumed(),
                    bytes_->name());
    }

private:
    std::unique_ptr<ByteReader> bytes_;
    std::unique_ptr<ImageDecoder> next_;
    bool stray_ = false;
};

class ImageSequence final : public ImageSource {
public:
    ImageSequence(const ImageFileType& type, const std::string& pattern, const InputSettings& settings)
        : ImageSource(type), numbered_(pattern, settings.start_number), start_(settings.start) {
        files_ = numbered_.ids();
        ByteReader bytes(numbered_.path(0));
        ImageHeader first = type.open(bytes)->header();
        if (type.widens) widen(first.image.format);
        describe_pictures(first, settings, bytes.name());
        clip_.frames = numbered_.count();
    }

    bool read(InputFrame& frame) override {
        if (!advance()) return false;
        ByteReader bytes(location_.path);
        read_frame(*type_.open(bytes), bytes.name(), frame);
        return true;
    }

    bool skip() override {
        if (!advance()) return false;
        if (numbered_.done() <= start_) return true;
        ByteReader bytes(location_.path);
        check_range(*type_.open(bytes), bytes.name());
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
    void widen(std::string& format) const {
        try {
            for (int64_t index = 1; index < numbered_.count(); ++index) {
                ByteReader bytes(numbered_.path(index));
                format = common_format(type_, format, type_.open(bytes)->header().image.format);
            }
        } catch (const Failure&) {
            // Reported when its turn comes, so that the frames before it are kept.
        }
    }

    NumberedInput numbered_;
    int64_t start_;  // Pictures before this one are not looked at again.
};

}  // namespace

void read_picture(ByteReader& bytes, const ClipInfo& clip, std::span<std::byte> frame) {
    const ImageFileType& type = *image_file_type(clip.container);
    require_library(type, bytes.name());  // The clip may come from another machine.
    decode(*type.open(bytes), bytes.name(), clip, frame);
}

std::unique_ptr<Source> read_images(const ImageFileType& type, std::unique_ptr<ByteReader> bytes,
                                    const InputSettings& settings) {
    const auto other = recognise_other_type(bytes->peek(type.signatures.front().size()), bytes->path());
    require_library(type, bytes->name(), other ? other->advice : "");
    return std::make_unique<ImageStream>(type, std::move(bytes), settings);
}

std::unique_ptr<Source> read_image_sequence(const ImageFileType& type, const std::string& pattern,
                                            const InputSettings& settings) {
    require_library(type, escaped(pattern));
    return std::make_unique<ImageSequence>(type, pattern, settings);
}

}  // namespace pixmill::apps
