#include "clips/png.hpp"
#include "clips/readers.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

// Every picture is read as one kind, at the first one's size.
class PngSource : public Source {
protected:
    void describe_pictures(Size size, png::Kind kind, const InputSettings& settings, const std::string& name) {
        kind_ = kind;
        clip_.container = Container::png;
        clip_.image = merge_with_header({kind.format(), size.width, size.height}, settings, name);
        frame_bytes_ = checked_frame_bytes(clip_.image);
    }

    void decode(png::Decoder& picture, const std::string& name, InputFrame& frame) const {
        const Image found{picture.kind().format(), picture.size().width, picture.size().height};
        if (picture.size() != Size{clip_.image.width, clip_.image.height} || (picture.kind() | kind_) != kind_) {
            throw Failure(
                text("{} holds {}, but the pictures before it are {}", name, describe(found), describe(clip_.image)));
        }
        const std::span<std::byte> pixels = frame.buffer.bytes(frame_bytes_);
        picture.read(kind_, pixels);
        frame.data = pixels.data();
    }

private:
    png::Kind kind_;
    size_t frame_bytes_ = 0;
};

class PngStream final : public PngSource {
public:
    PngStream(std::unique_ptr<ByteReader> bytes, const InputSettings& settings)
        : bytes_(std::move(bytes)), next_(std::make_unique<png::Decoder>(*bytes_)) {
        describe_pictures(next_->size(), next_->kind(), settings, bytes_->name());
        files_ = {bytes_->id()};
        if (next_->animated()) {
            notices_.push_back(
                {Notice::warning, text("{} is animated; only its still picture is read", bytes_->name())});
        }
    }

    bool read(InputFrame& frame) override {
        if (!has_more()) return false;
        const auto picture = next_ ? std::move(next_) : std::make_unique<png::Decoder>(*bytes_);
        decode(*picture, bytes_->name(), frame);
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
    PngSequence(const std::string& pattern, const InputSettings& settings) : sequence_(*Sequence::parse(pattern)) {
        const std::vector<int64_t> numbers = sequence_.existing();
        if (numbers.empty()) throw Failure(text("no file matches {}, as {} would", pattern, sequence_.path(1)));
        first_ = numbers.front();
        for (const int64_t number : numbers) {
            files_.push_back(system::status_of(sequence_.path(number)).id);
            if (number - first_ == count_) ++count_;
        }
        if (count_ < std::ssize(numbers)) {
            gap_ = text("{} is missing, although the sequence goes on with {}", sequence_.path(first_ + count_),
                        sequence_.path(numbers[count_]));
        }
        ByteReader bytes(sequence_.path(first_));
        const png::Decoder picture(bytes);
        describe_pictures(picture.size(), picture.kind() | widest_kind(), settings, bytes.name());
        clip_.frames = count_;
    }

    bool read(InputFrame& frame) override {
        if (!skip()) return false;
        ByteReader bytes(sequence_.path(first_ + (done_ - 1)));
        png::Decoder picture(bytes);
        decode(picture, bytes.name(), frame);
        return true;
    }

    bool skip() override {
        if (done_ == count_ && !gap_.empty()) throw Failure(gap_);
        if (done_ == count_) return false;
        ++done_;
        return true;
    }

    bool has_more() override { return done_ < count_ || !gap_.empty(); }

private:
    // Optimisers store each picture in the least that it needs, so a black first frame may be gray.
    [[nodiscard]] png::Kind widest_kind() const {
        png::Kind widest;
        try {
            for (int64_t index = 1; index < count_; ++index) {
                ByteReader bytes(sequence_.path(first_ + index));
                widest = widest | png::Decoder(bytes).kind();
            }
        } catch (const Failure&) {
            // Reported when its turn comes, so that the frames before it are kept.
        }
        return widest;
    }

    Sequence sequence_;
    int64_t first_ = 0;
    int64_t count_ = 0;
    int64_t done_ = 0;
    std::string gap_;
};

}  // namespace

std::unique_ptr<Source> read_png(std::unique_ptr<ByteReader> bytes, const InputSettings& settings) {
    return std::make_unique<PngStream>(std::move(bytes), settings);
}

std::unique_ptr<Source> read_png_sequence(const std::string& pattern, const InputSettings& settings) {
    return std::make_unique<PngSequence>(pattern, settings);
}

}  // namespace pixmill::apps
