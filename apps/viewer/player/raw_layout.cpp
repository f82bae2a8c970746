#include "player/raw_layout.hpp"

#include <algorithm>

namespace pixmill::view {

RawLayout adjusted(RawLayout layout, Measure measure, int64_t amount) {
    auto& [image, padding, offset] = layout;
    const auto side = [&](int length) {
        return static_cast<int>(std::clamp<int64_t>(length + amount, 1, PIXMILL_MAX_SIDE));
    };
    switch (measure) {
    case Measure::width: image.width = side(image.width); break;
    case Measure::height: image.height = side(image.height); break;
    case Measure::stride: padding.strides = {apps::padded_layout(image, padding).strides[0] + amount}; break;
    case Measure::offset: offset = std::max<int64_t>(offset + amount, 0); break;
    }
    const Layout tight = pixmill::layout(image);
    if (!padding.strides.empty() && padding.strides[0] < tight.row_bytes[0]) padding.strides.clear();
    if (!padding.rows.empty() && padding.rows[0] < image.height) padding.rows.clear();
    if (measure == Measure::stride && padding.strides == std::vector{tight.strides[0]}) padding.strides.clear();
    return layout;
}

RawLayout shortened_to_fit(RawLayout layout, int64_t bytes) {
    const auto fits = [&] { return apps::padded_layout(layout.image, layout.padding).frame_bytes <= bytes; };
    if (!fits()) layout.padding.rows.clear();
    while (layout.image.height > 1 && !fits()) --layout.image.height;
    return layout;
}

}  // namespace pixmill::view
