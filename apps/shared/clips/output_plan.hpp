// Decides what an output holds, from its name, the settings and the input.
#pragma once

#include <limits>

#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

constexpr int64_t kAllFrames = std::numeric_limits<int64_t>::max();

struct OutputSettings {
    std::string path{};
    Image image{};  // The format, size and tags that were asked for.
    Padding padding{};
    std::optional<Container> container{};
    std::optional<Ratio> rate{};
    std::optional<Scan> field_order{};
    int64_t frames = kAllFrames;
    bool force = false;
    std::optional<int64_t> start_number{};
};

// The bits per sample of the format that was asked for, for InputSettings; 0 if none was.
int target_depth(const OutputSettings& settings);

// `options` are the converter's, with `interlaced` settled. The result's image is what to ask of the converter, so a
// side of it may be 0.
ClipInfo plan_output(const OutputSettings& given, const ClipInfo& input, const Options& options);

// Gives a planned output the converter's size and tags, and its pixel aspect where that is known.
void complete_output(ClipInfo& output, const ClipInfo& input, const Converter& converter);

// What may surprise the user about a completed output.
Notices output_notices(const OutputSettings& settings, const ClipInfo& input, const ClipInfo& output);

}  // namespace pixmill::apps
