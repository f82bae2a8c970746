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
    Image image = header;
    if (!flags.format.empty()) {
        const FormatInfo named = format_info(flags.format);
        if (named.name != header.format) throw contradicted(setting("from"));
        if (named.range != format_info(header.format).range) image.range = Range::unspecified;  // As yuvj420p does.
        image.format = flags.format;
    }
    if (flags.width != 0 && (flags.width != header.width || flags.height != header.height)) {
        throw contradicted(setting("size") + " (pixmill does not resize)");
    }
    if (!settings.padding.strides.empty()) throw contradicted(setting("in-stride"));
    if (!settings.padding.rows.empty()) throw contradicted(setting("in-rows"));
    if (flags.matrix != Matrix::unspecified) image.matrix = flags.matrix;
    if (flags.range != Range::unspecified) image.range = flags.range;
    if (flags.siting != Siting::unspecified) image.siting = flags.siting;
    return image;
}

}  // namespace pixmill::apps
