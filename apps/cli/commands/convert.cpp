// pixmill convert, and pixmill explain, which takes the same flags and only tells what they would do.
#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>

#include "clips/colour_tags.hpp"
#include "clips/y4m.hpp"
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
    bool progressive = false;
    bool bobs = false;
    bool resizes_to_interlaced = false;  // As --resize 1080i suggests.
    bool emit_ptx = false;
};

// The field that is shown first.
SourceField first_field(const ConvertSettings& settings, const ClipInfo& input) {
    if (settings.options.field != SourceField::both)
        throw UsageError("--bob keeps both fields, so it takes no --field");
    return settings.output.field_order.value_or(input.metadata.scan) == Scan::bottom_first ? SourceField::bottom
                                                                                           : SourceField::top;
}

// Two pictures for each frame, in the same time.
void double_pictures(ClipInfo& output, const OutputSettings& settings) {
    if (output.frames) output.frames = 2 * std::min(*output.frames, kAllFrames / 2);
    if (settings.rate) return;
    Ratio& rate = output.metadata.rate;
    if (rate.numerator == 0) rate = y4m::kDefaultRate;
    if (rate.denominator % 2 == 0 || rate.numerator > std::numeric_limits<int>::max() / 2) {
        rate.denominator = std::max(rate.denominator / 2, 1);
    } else {
        rate.numerator *= 2;
    }
}

// 16:9 and 4:3 are far more often the shape of a picture than of a pixel. HDV's pixels are the exception.
void warn_of_picture_shape(std::string_view flag, PixelAspect typed, int width, int height) {
    const auto [across, down] = typed;
    const bool is_usual_shape = (across == 16 && down == 9) || (across == 4 && down == 3);
    if (!is_usual_shape || 9 * across * width == 16 * down * height) return;
    const int common = std::gcd(across * height, down * width);
    note(text("warning: {} is the shape of one pixel; if the {}x{} picture is {}:{}, give {}:{}", flag, width, height,
              across, down, across * height / common, down * width / common));
}

int convert(const ConvertSettings& settings) {
    InputSettings reading = settings.input;
    reading.target_depth = target_depth(settings.output);
    Input opened(settings.input_path, reading.raw);
    const auto source = opened.open(reading);
    ClipInfo input = source->clip();
    if (input.frames) *input.frames -= reading.start;

    Options options = settings.options;
    JobSettings writing = settings.output;
    // Where neither side is numbered, the output's notices say that the flag does nothing.
    if (!writing.start_number && (Sequence::parse(writing.path) || !opened.is_numbered()))
        writing.start_number = reading.start_number;
    if (settings.bobs) {
        options.field = first_field(settings, input);
        writing.field_order.reset();
    }
    options = with_interlacing(options, settings.progressive, input);
    ClipInfo output = plan_output(writing, input, options);
    if (settings.bobs) double_pictures(output, writing);
    if (settings.resizes_to_interlaced && output.metadata.scan == Scan::progressive) {
        note("warning: the output is progressive; --resize gives only a size, and makes no fields");
    }
    warn_of_picture_shape("--in-aspect", reading.image.aspect, input.image.width, input.image.height);
    if (const Image& to = output.image; to.width != 0 && to.height != 0) {
        warn_of_picture_shape("--out-aspect", to.aspect, to.width, to.height);
    }

    const Image from = converter_source(input, output.image, options);
    const auto make = [&](const Options& each) { return Converter(from, output.image, each); };
    const auto view = [planes = padded_layout(input.image, input.padding)](const std::byte* data) {
        return frame_at(planes, data);
    };
    run_job(*source, {make, options, view, settings.bobs}, output, writing);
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
    Options options = with_interlacing(settings.options, settings.progressive, stored);
    if (settings.emit_ptx) options.backend = Backend::automatic;  // The text needs no driver.
    const Converter converter(stored.image, settings.output.image, options);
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
    return Flags{progressive_flag(settings.progressive)} + option_flags(settings.options);
}

Flags shape_flags(ConvertSettings& settings) {
    Flags flags = geometry_flags(settings.input.image, settings.output.image, settings.options);
    Flag& resize = *std::ranges::find(flags, "--resize", &Flag::name);
    resize.set = [&settings, set_size = resize.set](const std::string& typed) {
        set_size(typed);
        settings.resizes_to_interlaced = is_interlaced_size(typed);
    };
    return flags;
}

}  // namespace

Command convert_command() {
    auto settings = std::make_shared<ConvertSettings>();
    return {
        .name = "convert",
        .summary = "Convert frames to another pixel format, size or colour space",
        .description =
            "Y4M, PNG, DPX, TIFF and EXR input are known by their first bytes; anything else is raw frames and needs "
            "--from and "
            "--size. The output is one of those if its name ends so, Y4M on standard output if the input was Y4M and "
            "the format fits, and otherwise raw.\n"
            "A file appears under its name only when it is whole. If the input ends in a partial frame, or a recording "
            "from a pipe is interrupted, the whole frames are kept in OUT.partial.",
        .groups =
            {
                {"Arguments",
                 {path_argument("IN", "A file, numbered files as in frame%04d.png, or - for standard input.",
                                settings->input_path),
                  path_argument("OUT", "The same, with - for standard output.", settings->output.path)}},
                {"Input",
                 input_flags(settings->input, settings->output.frames) + tag_flags("in", settings->input.image)},
                {"Output", output_flags(settings->output) +
                               Flags{start_number_flag("--out-start-number",
                                                       "The number of the first numbered output file alone.",
                                                       settings->output.start_number)}},
                {"Geometry",
                 shape_flags(*settings) +
                     Flags{switch_flag(
                         "--bob",
                         "Make a picture of each field, at twice the frame rate. --field-order says which comes first.",
                         settings->bobs)}},
                {"Light and alpha", light_flags(settings->input.image, settings->output.image, settings->options)},
                {"Conversion", conversion_flags(*settings)},
                {"Running", backend_flags(settings->options) + report_flags(settings->output)},
            },
        .examples =
            {
                {"Look at a raw frame", "pixmill convert dump.raw look.png --from nv12 --size 1080p"},
                {"Turn an SDI capture into 10-bit Y4M",
                 "pixmill convert capture.v210 clip.y4m --from v210 --size 1920x1080 --to yuv420p10le --fps 50"},
                {"Make a proxy that keeps the shape", "pixmill convert clip.y4m proxy.y4m --resize x360"},
                {"Make SDR of HDR10", "pixmill convert hdr.y4m sdr.y4m --in-transfer pq --out-transfer bt709"},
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
                {"Geometry", shape_flags(*settings)},
                {"Light and alpha", light_flags(from, to, settings->options)},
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
