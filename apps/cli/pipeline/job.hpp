// What convert and generate have in common: from a source of frames to a finished output.
#pragma once

#include "clips/output_plan.hpp"
#include "clips/source.hpp"
#include "flags/command.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

struct JobSettings : OutputSettings {
    bool quiet = false;
    bool stats = false;
};

// --to, the output's tags and padding, --container, --fps, --field-order and --force
Flags output_flags(OutputSettings& settings);

// --stats and --quiet
Flags report_flags(JobSettings& settings);

// Gives the converter's view of an input frame.
using FrameView = std::function<Frame(const std::byte* input)>;

struct Conversion {
    std::function<Converter(const Options&)> make_converter;  // Gets `options`, with what the reports need added.
    Options options;
    FrameView view;
    bool bobs = false;  // The field that `options` keeps is followed by the other.
};

// `output` is from plan_output.
void run_job(Source& source, const Conversion& conversion, ClipInfo output, const JobSettings& settings);

}  // namespace pixmill::apps
