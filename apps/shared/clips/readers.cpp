#include "clips/readers.hpp"

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

Image merge_with_header(const Image& header, const InputSettings& settings, const std::string& name) {
    const Image& flags = settings.image;
    const auto contradicted = [&](std::string_view flag) {
        return UsageError(text("{} says that it holds {}; leave out {}, or add {} if it is raw frames after all", name,
                               describe(header), flag, setting("raw")));
    };
    Image image = flags;
    image.width = header.width;
    image.height = header.height;
    if (image.format.empty()) image.format = header.format;
    const FormatInfo named = format_info(image.format);
    if (named.name != header.format) throw contradicted(setting("from"));
    if (flags.width != 0 && (flags.width != header.width || flags.height != header.height)) {
        throw contradicted(text("{} (the output's size is {})", setting("size"), setting("resize")));
    }
    if (!settings.padding.strides.empty()) throw contradicted(setting("in-stride"));
    if (!settings.padding.rows.empty()) throw contradicted(setting("in-rows"));
    if (settings.offset != 0) throw contradicted(setting("offset"));
    if (settings.frame_bytes != 0) throw contradicted(setting("frame-bytes"));

    const bool name_gives_range = named.range != format_info(header.format).range;  // As yuvj420p does.
    if (image.matrix == Matrix::unspecified) image.matrix = header.matrix;
    if (image.range == Range::unspecified && !name_gives_range) image.range = header.range;
    if (image.siting == Siting::unspecified) image.siting = header.siting;
    if (image.alpha == AlphaMode::unspecified) image.alpha = header.alpha;
    if (image.aspect.numerator == 0) image.aspect = header.aspect;
    return image;
}

}  // namespace pixmill::apps
