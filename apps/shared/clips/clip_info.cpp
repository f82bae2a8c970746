#include "clips/clip_info.hpp"

#include <algorithm>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

std::string describe(const Image& image) { return text("{}x{} {}", image.width, image.height, image.format); }

size_t checked_frame_bytes(const Image& image, const Strides& strides) {
    const int64_t bytes = layout(image, strides).frame_bytes;
    if (bytes > kMostFrameBytes) {
        throw Failure(text("a frame of {} is too large: it takes {} bytes, and the limit is {} GiB", describe(image),
                           bytes, kMostFrameBytes >> 30));
    }
    return static_cast<size_t>(bytes);
}

Strides complete_strides(const Image& image, const std::vector<int64_t>& given) {
    const Layout tight = layout(image);
    const auto planes = static_cast<size_t>(tight.planes);
    if (given.size() > planes) {
        throw UsageError(
            text("{} strides are given, but {} has {}", given.size(), image.format, counted(tight.planes, "plane")));
    }
    Strides strides{};
    std::ranges::copy(given, strides.begin());
    if (given.empty() || given.back() == 0) return strides;

    constexpr int kWholeBlocksWidth = 48;
    const Layout whole = layout({image.format, kWholeBlocksWidth, 1});
    const int64_t last_row = whole.row_bytes[given.size() - 1];
    for (size_t plane = given.size(); plane < planes; ++plane) {
        const int64_t in_proportion = (given.back() * whole.row_bytes[plane] + last_row - 1) / last_row;
        strides[plane] = std::max(in_proportion, tight.row_bytes[plane]);
    }
    return strides;
}

std::string planar_name(Model model, int subsampling_x, int subsampling_y, int depth, bool alpha) {
    const std::string words = depth == 8 ? "" : text("{}le", depth);
    if (model == Model::gray) return "gray" + words;
    if (model == Model::rgb) return (alpha ? "gbrap" : "gbrp") + words;
    const int across = 4 / subsampling_x;
    return text("yuv{}4{}{}p{}", alpha ? "a" : "", across, subsampling_y == 1 ? across : 0, words);
}

bool is_known_format(const std::string& format) {
    auto info = PIXMILL_INIT(pixmill_format_info);
    return pixmill_format_describe(format.c_str(), &info) == PIXMILL_OK;
}

}  // namespace pixmill::apps
