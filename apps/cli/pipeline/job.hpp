// What convert and generate have in common: from a source of frames to a finished output.
#pragma once

#include <limits>

#include "args/command.hpp"
#include "io/source.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::cli {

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

// --SIDE-stride
Flag stride_flag(const std::string& side, std::vector<int64_t>& strides);

// The container, format, strides and labels that the flags ask for. `input` is as the converter will see it.
Footage plan_output(const OutputSettings& settings, const Footage& input);

// Gives the converter's view of an input frame.
using FrameView = std::function<Frame(const std::byte* input)>;

struct Conversion {
    std::function<Converter(const Options&)> make_converter;  // Gets `options`, with what the reports need added.
    Options options;
    FrameView view;
};

void run_job(Source& source, const Conversion& conversion, Footage output, const OutputSettings& settings);

}  // namespace pixmill::cli
