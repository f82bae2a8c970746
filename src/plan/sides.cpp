#include "plan/sides.hpp"

#include <numeric>

#include "common/text.hpp"
#include "format/names.hpp"

namespace pixmill {
namespace {

// What a side falls back on where neither the caller nor the format's name gives a tag.
struct Fallbacks {
    Matrix matrix = Matrix::bt709;
    Range yuv_range = Range::limited;
    Siting siting = Siting::left;
};

// In lowest terms, or still 0:0.
PixelAspect checked_aspect(PixelAspect aspect, std::string_view role) {
    const auto [across, down] = aspect;
    if (across == 0 && down == 0) return aspect;
    if (across < 1 || down < 1)
        refuse("the ", role, "'s pixel aspect is ", across, ":", down, ", but both must be 1 or more");
    return {across / std::gcd(across, down), down / std::gcd(across, down)};
}

Side resolve(const Image& image, const NamedFormat& named, const Fallbacks& fallbacks, bool has_matrix,
             std::string_view role) {
    const Format& format = *named.format;
    Side side{
        .format = &format, .width = image.width, .height = image.height, .aspect = checked_aspect(image.aspect, role)};
    const auto choose = [&]<class Tag>(Tag given, Tag implied, Tag fallback, int bit) {
        if (given != Tag::unspecified) return given;
        if (implied != Tag::unspecified) return implied;
        side.assumed |= bit;
        return fallback;
    };
    if (has_matrix) side.matrix = choose(image.matrix, named.matrix, fallbacks.matrix, PIXMILL_TAG_MATRIX);
    if (format.sample == Sample::integer) {
        const Range fallback = format.model == Model::yuv ? fallbacks.yuv_range : own_range(named);
        // DeckLink's RGB is limited by definition but often sent full, so that default is still worth naming.
        const Range implied =
            format.model == Model::yuv || named.range != format.range ? named.range : Range::unspecified;
        side.range = choose(image.range, implied, fallback, PIXMILL_TAG_RANGE);
    }
    if (format.subsampled())
        side.siting = choose(image.siting, Siting::unspecified, fallbacks.siting, PIXMILL_TAG_SITING);
    if (side.matrix == Matrix::identity && (format.subsampled() || format.model == Model::gray)) {
        refuse("the identity matrix needs 4:4:4, which the ", role, " format ", format.name(), " is not");
    }
    return side;
}

Fallbacks inherit(const Side& source, const Format& destination) {
    Fallbacks fallbacks;
    if (source.format->model != Model::yuv) return fallbacks;
    const bool takes_identity = destination.model == Model::yuv && !destination.subsampled();
    if (source.matrix != Matrix::identity || takes_identity) fallbacks.matrix = source.matrix;
    if (source.range != Range::unspecified) fallbacks.yuv_range = source.range;
    if (source.siting != Siting::unspecified) fallbacks.siting = source.siting;
    return fallbacks;
}

}  // namespace

void check_size(int width, int height, std::string_view role) {
    for (const auto& [side, label] : {std::pair{width, "width"}, std::pair{height, "height"}}) {
        if (side < 1 || side > PIXMILL_MAX_SIDE) {
            refuse("the ", role, " ", label, " is ", side, ", but must be from 1 to ", PIXMILL_MAX_SIDE);
        }
    }
}

std::pair<Side, Side> resolve_sides(const Image& source, const Image& destination) {
    const NamedFormat from = find_format(source.format);
    const NamedFormat to = find_format(destination.format);
    check_size(source.width, source.height, "source");
    Side read = resolve(source, from, {}, from.format->model == Model::yuv, "source");
    if (read.aspect.numerator == 0) read.aspect = {1, 1};
    const Model model = to.format->model;
    const bool has_matrix = model == Model::yuv || (model == Model::gray && from.format->model != Model::gray);
    return {read, resolve(destination, to, inherit(read, *to.format), has_matrix, "destination")};
}

Side resolve_fill_side(const Image& destination) {
    const NamedFormat named = find_format(destination.format);
    check_size(destination.width, destination.height, "destination");
    return resolve(destination, named, {}, named.format->model != Model::rgb, "destination");
}

}  // namespace pixmill
