// Decides what an output holds, from its name, the settings and the input.
#pragma once

#include <limits>

#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

constexpr int64_t kAllFrames = std::numeric_limits<int64_t>::max();

struct OutputSettings {
    std::string path{};
    Image image{};  // The format and tags that were asked for.
    Padding padding{};
    std::optional<Container> container{};
    std::optional<Ratio> rate{};
    std::optional<Scan> field_order{};
    int64_t frames = kAllFrames;
    bool force = false;
};

// The bits per sample of the format that was asked for, for InputSettings; 0 if none was.
int target_depth(const OutputSettings& settings);

// The input as the converter sees it: cropped to `area`, and interlaced or not as `options` say.
ClipInfo converted_part(const ClipInfo& stored, const Crop& area, const Options& options);

// `input` is from converted_part. The result's image has only the tags that were asked for; before anything is
// written, replace it with the converter's destination.
ClipInfo plan_output(const OutputSettings& settings, const ClipInfo& input);

// What may surprise the user about an output whose image is the converter's destination.
Notices output_notices(const OutputSettings& settings, const ClipInfo& input, const ClipInfo& output);

}  // namespace pixmill::apps
