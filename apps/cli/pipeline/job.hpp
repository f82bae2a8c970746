// What convert and generate have in common: from a source of frames to a finished output.
#pragma once

#include <limits>

#include "clips/source.hpp"
#include "flags/command.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

constexpr int64_t kAllFrames = std::numeric_limits<int64_t>::max();

struct OutputSettings {
    std::string path;
    Image image;
    std::vector<int64_t> strides;
    std::optional<Container> container;
    std::optional<Ratio> rate;
    std::optional<Scan> field_order;
    int64_t frames = kAllFrames;
    bool force = false;
    bool quiet = false;
    bool stats = false;
};

// --to, the output's tags, --out-stride, --container, --fps, --field-order and --force
Flags output_flags(OutputSettings& settings);

// --stats and --quiet
Flags report_flags(OutputSettings& settings);

// The container, format, strides and labels that the flags ask for. `input` is as the converter will see it.
ClipInfo plan_output(const OutputSettings& settings, const ClipInfo& input);

// Gives the converter's view of an input frame.
using FrameView = std::function<Frame(const std::byte* input)>;

struct Conversion {
    std::function<Converter(const Options&)> make_converter;  // Gets `options`, with what the reports need added.
    Options options;
    FrameView view;
};

void run_job(Source& source, const Conversion& conversion, ClipInfo output, const OutputSettings& settings);

}  // namespace pixmill::apps
