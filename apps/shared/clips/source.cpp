#include "clips/source.hpp"

#include "clips/readers.hpp"
#include "clips/y4m.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

// Looks no further than it must, since a pipe may hold one tiny frame and stay open.
bool starts_with(ByteReader& bytes, std::string_view signature) {
    for (size_t count = 1; count <= signature.size(); ++count) {
        if (bytes.peek(count) != signature.substr(0, count)) return false;
    }
    return true;
}

}  // namespace

Input::Input(std::string path, bool raw) : path_(std::move(path)) {
    const ImageFileType* named_type = raw ? nullptr : image_file_type_named(path_);
    const Container named = named_type != nullptr ? named_type->container : Container::raw;
    numbered_ = Sequence::parse(path_, named) && system::status_of(path_).kind == system::Kind::missing;
    if (numbered_) {
        container_ = named;
        return;
    }
    bytes_ = std::make_unique<ByteReader>(path_);
    if (bytes_->peek(1).empty()) throw Failure(text("{} is empty", bytes_->name()));
    if (raw) return;
    if (starts_with(*bytes_, y4m::kSignature)) container_ = Container::y4m;
    for (const ImageFileType& type : image_file_types()) {
        for (const std::string_view signature : type.signatures) {
            if (starts_with(*bytes_, signature)) container_ = type.container;
        }
    }
}

bool Input::is_raw(const InputSettings& settings) const {
    const ImageFileType* type = image_file_type(container_);
    if (type == nullptr) return container_ == Container::raw;
    if (type->delimited || type == image_file_type_named(path_)) return false;
    if (settings.image.format.empty() || settings.image.width == 0) return false;
    if (settings.offset != 0 || settings.frame_bytes != 0) return true;
    return bytes_->remaining().value_or(0) % checked_frame_bytes(settings.image, settings.padding) == 0;
}

std::unique_ptr<Source> Input::open(const InputSettings& settings) {
    const std::string name = bytes_ ? bytes_->name() : escaped(path_);
    std::unique_ptr<Source> source;
    if (is_raw(settings)) {
        source = numbered_ ? read_raw_sequence(path_, settings) : read_raw(std::move(bytes_), settings);
    } else if (const ImageFileType* type = image_file_type(container_)) {
        source =
            numbered_ ? read_image_sequence(*type, path_, settings) : read_images(*type, std::move(bytes_), settings);
    } else {
        source = read_y4m(std::move(bytes_), settings);
    }
    int64_t skipped = 0;
    while (skipped < settings.start && source->skip()) ++skipped;
    if (source->has_more()) return source;
    if (skipped == 0) throw Failure(text("{} holds no frames", name));
    throw Failure(text("{} is past the end: {} holds {}, counted from 0",
                       setting("start", std::to_string(settings.start)), name, counted(skipped, "frame")));
}

// A path that names nothing may be the pattern of a numbered sequence, and a folder gets a message of its own.
bool reads_only_once(const std::string& path) {
    using system::Kind;
    const Kind kind = system::status_of(path).kind;
    return system::names_open_file(path) || (kind != Kind::regular && kind != Kind::missing && kind != Kind::directory);
}

}  // namespace pixmill::apps
