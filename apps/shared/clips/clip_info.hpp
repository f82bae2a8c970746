// What is known about a run of frames, apart from their bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clips/sizes.hpp"
#include "pixmill/types.hpp"

namespace pixmill::apps {

// Enough for 15360x8640 in four floats. A larger frame is refused before any memory is taken for it.
constexpr int64_t kMostFrameBytes = int64_t{2} << 30;

enum class Container { raw, y4m, png };
enum class Scan { progressive, top_first, bottom_first };

// What Y4M says of frames besides their layout and colour. A ratio of 0:0 is unknown.
struct Labels {
    Ratio rate;
    Ratio aspect;
    Scan scan = Scan::progressive;
    std::vector<std::string> extensions;  // X tags that mean nothing to us, to be passed along.
};

struct ClipInfo {
    Container container = Container::raw;
    Image image;
    Strides strides{};
    Labels labels;
    std::optional<int64_t> frames;  // As far as a file's length tells.
};

// "1920x1080 nv12"
std::string describe(const Image& image);

// A frame's size in a file. Throws Failure past kMostFrameBytes.
size_t checked_frame_bytes(const Image& image, const Strides& strides = {});

// Planes past the given strides follow the last one in proportion: 2048 is 2048,1024,1024 for yuv420p.
Strides complete_strides(const Image& image, const std::vector<int64_t>& given);

// The planar format with these samples: yuva420p10le, gbrp, gray12le. It need not be one that pixmill has.
std::string planar_name(Model model, int subsampling_x, int subsampling_y, int depth, bool alpha);

bool is_known_format(const std::string& format);

}  // namespace pixmill::apps
