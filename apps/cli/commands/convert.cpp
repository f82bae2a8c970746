// pixmill convert, and pixmill explain, which takes the same flags and only tells what they would do.
#include <memory>

#include "commands/commands.hpp"
#include "flags/input_flags.hpp"
#include "messages/errors.hpp"
#include "messages/print.hpp"
#include "pipeline/advice.hpp"
#include "pipeline/job.hpp"

namespace pixmill::apps {
namespace {

struct ConvertSettings {
    std::string input_path;
    InputSettings input;
    JobSettings output;
    Options options;
    std::optional<Crop> crop;
    bool progressive = false;
    bool emit_ptx = false;
};

// The part of the input that is converted, and how.
struct Selection {
    ClipInfo clip;
    Options options;
    FrameView view;
};

Selection select(const ConvertSettings& settings, const ClipInfo& stored) {
    if (settings.progressive && settings.options.interlaced) {
        throw UsageError("--interlaced and --progressive contradict each other");
    }
    Options options = settings.options;
    options.interlaced |= !settings.progressive && stored.metadata.scan != Scan::progressive;
    Crop area = settings.crop.value_or(Crop{0, 0, stored.image.width, stored.image.height});
    area.interlaced = options.interlaced;
    Selection selection{converted_part(stored, area, options), options, {}};
    if (stored.frames) selection.clip.frames = *stored.frames - settings.input.start;
    selection.view = [image = stored.image, planes = padded_layout(stored.image, stored.padding), area,
                      cropped = settings.crop.has_value()](const std::byte* data) {
        const Frame whole = frame_at(planes, data);
        return cropped ? crop(image, whole, area) : whole;
    };
    // Cropping reads no pixel, so any address shows at once whether the rectangle is allowed.
    const std::byte anywhere{};
    selection.view(&anywhere);
    return selection;
}

int convert(const ConvertSettings& settings) {
    InputSettings input = settings.input;
    input.target_depth = target_depth(settings.output);
    const auto source = Input(settings.input_path, input.raw).open(input);
    const Selection selection = select(settings, source->clip());
    const ClipInfo output = plan_output(settings.output, selection.clip);
    const auto make = [&](const Options& options) { return Converter(selection.clip.image, output.image, options); };
    run_job(*source, {make, selection.options, selection.view}, output, settings.output);
    return 0;
}

int explain(const ConvertSettings& settings) {
    ClipInfo stored;
    stored.image = settings.input.image;
    if (stored.image.width == 0) {
        stored.image.width = 1920;
        stored.image.height = 1080;
    }
    stored.padding = settings.input.padding;
    Selection selection = select(settings, stored);
    if (settings.emit_ptx) selection.options.backend = Backend::automatic;  // The text needs no driver.
    const Converter converter(selection.clip.image, settings.output.image, selection.options);
    if (settings.emit_ptx) {
        put(stdout, converter.ptx());
        return 0;
    }
    if (const std::string hint = matrix_hint(converter); !hint.empty()) note("the matrix is assumed" + hint);
    const ConverterInfo info = converter.info();
    const int64_t written = padded_layout(converter.destination(), settings.output.padding).frame_bytes;
    print("{}frame bytes: {} in, {} out\nback end:    {}: {}\n", info.plan,
          padded_layout(stored.image, stored.padding).frame_bytes, written, name(static_cast<Backend>(info.backend)),
          info.backend_reason);
    return 0;
}

Flags conversion_flags(ConvertSettings& settings) {
    return Flags{{"--crop", "X,Y,WxH", "Convert this part of the upright input, before any flip.",
                  [&settings](const std::string& typed) { settings.crop = parse_crop(typed); }},
                 switch_flag("--progressive", "Ignore the interlacing in a Y4M header.", settings.progressive)} +
           option_flags(settings.options);
}

}  // namespace

Command convert_command() {
    auto settings = std::make_shared<ConvertSettings>();
    return {
        .name = "convert",
        .summary = "Convert frames from one pixel format to another",
        .description =
            "Y4M and PNG input are known by their first bytes; anything else is raw frames and needs --from and "
            "--size. The output is Y4M or PNG if its name ends so, Y4M on standard output if the input was Y4M and "
            "the format fits, and otherwise raw.\n"
            "A file appears under its name only when it is whole. If the input ends in a partial frame, or a recording "
            "from a pipe is interrupted, the whole frames are kept in OUT.partial.",
        .groups =
            {
                {"Arguments",
                 {path_argument("IN", "A file, numbered PNG files as in frame%04d.png, or - for standard input.",
                                settings->input_path),
                  path_argument("OUT", "The same, with - for standard output.", settings->output.path)}},
                {"Input",
                 input_flags(settings->input, settings->output.frames) + tag_flags("in", settings->input.image)},
                {"Output", output_flags(settings->output)},
                {"Conversion", conversion_flags(*settings)},
                {"Running", backend_flags(settings->options) + report_flags(settings->output)},
            },
        .examples =
            {
                {"Look at a raw frame", "pixmill convert dump.raw look.png --from nv12 --size 1080p"},
                {"Turn an SDI capture into 10-bit Y4M",
                 "pixmill convert capture.v210 clip.y4m --from v210 --size 1920x1080 --to yuv420p10le --fps 50"},
                {"Sit between two programs",
                 "ffmpeg -i in.mp4 -strict -1 -f yuv4mpegpipe - | pixmill convert - - --to yuv420p10le | x265 --y4m - "
                 "-o "
                 "out.hevc"},
            },
        .run = [settings] { return convert(*settings); },
    };
}

Command explain_command() {
    auto settings = std::make_shared<ConvertSettings>();
    Image& from = settings->input.image;
    Image& to = settings->output.image;
    return {
        .name = "explain",
        .summary = "Show a conversion's steps, its defaults and its back end",
        .description = "Reads no file. The flags mean what they mean to convert.",
        .groups =
            {
                {"Input",
                 Flags{required(format_flag("--from", "The input's pixel format.", from.format)),
                       size_flag("The frame's size. Default: 1920x1080.", from, &settings->options.interlaced)} +
                     padding_flags("in", settings->input.padding) + tag_flags("in", from)},
                {"Output", Flags{required(format_flag("--to", "The output's pixel format.", to.format))} +
                               padding_flags("out", settings->output.padding) + tag_flags("out", to)},
                {"Conversion", conversion_flags(*settings)},
                {"Running", backend_flags(settings->options) +
                                Flags{choice_flag("--emit", "Print the CUDA kernel instead. Needs no driver.", {"ptx"},
                                                  [&emit = settings->emit_ptx](size_t) { emit = true; })}},
            },
        .examples = {{"What happens to each sample?", "pixmill explain --from nv12 --to rgb24"},
                     {"Read the kernel", "pixmill explain --from v210 --to p010le --emit ptx"}},
        .run = [settings] { return explain(*settings); },
    };
}

}  // namespace pixmill::apps
