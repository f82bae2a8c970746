// pixmill generate
#include <memory>

#include "clips/colour_tags.hpp"
#include "clips/image_file.hpp"
#include "commands/commands.hpp"
#include "commands/parallel.hpp"
#include "commands/patterns.hpp"
#include "flags/input_flags.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pipeline/job.hpp"

namespace pixmill::apps {
namespace {

struct GenerateSettings {
    const Pattern* pattern = nullptr;  // Null for a plain colour.
    Colour colour;
    int64_t seed = 0;
    JobSettings output{{.frames = 1}};
    Options options;
};

// Endless. For a plain colour its frames hold nothing, since the library fills the output.
class PatternSource final : public Source {
public:
    PatternSource(const GenerateSettings& settings, const ClipInfo& output)
        : settings_(settings), scene_{{settings.output.image.width, settings.output.image.height}, 0, settings.seed} {
        if (settings.pattern == nullptr) return;
        clip_.image = {kPatternFormat, scene_.size.width, scene_.size.height};
        // Without a transfer the values are taken as they are, which X, Y and Z or an EXR's light cannot be.
        const ImageFileType* type = image_file_type(output.container);
        if (holds_xyz(output.image.format) || (type != nullptr && type->linear))
            clip_.image.transfer = TransferCurve::srgb;
        frame_bytes_ = checked_frame_bytes(clip_.image);
    }

    bool read(InputFrame& frame) override {
        if (settings_.pattern == nullptr) return true;
        const bool moves = settings_.pattern->moves;
        still_.pinned_for = frame.buffer.pinned_for;
        const std::span<std::byte> bytes = (moves ? frame.buffer : still_).bytes(frame_bytes_);
        if (moves || scene_.frame == 0) paint(reinterpret_cast<Pixel*>(bytes.data()));
        frame.data = bytes.data();
        return skip();
    }

    bool skip() override {
        ++scene_.frame;
        return true;
    }

    bool has_more() override { return true; }

private:
    void paint(Pixel* pixels) const {
        const RowPainter painter = settings_.pattern->painter(scene_);
        const auto width = static_cast<size_t>(scene_.size.width);
        parallel_for(scene_.size.height, settings_.options.threads, [&](size_t y) {
            painter(static_cast<int>(y), {pixels + y * width, width});
        });
    }

    const GenerateSettings& settings_;
    Scene scene_;
    size_t frame_bytes_ = 0;
    FrameBuffer still_;
};

int generate(const GenerateSettings& settings) {
    // An image file with no --to gets 8 bits, or halves.
    ClipInfo like;
    like.image = {settings.colour.alpha == 1 ? "rgb24" : "rgba", settings.output.image.width,
                  settings.output.image.height};
    // The size is the pattern's own. Given as the output's, it would count as resizing, and let --to be left out.
    OutputSettings writing = settings.output;
    writing.image.width = writing.image.height = 0;
    ClipInfo output = plan_output(writing, like, settings.options);
    output.image.width = like.image.width;
    output.image.height = like.image.height;
    output.image.aspect = {1, 1};
    checked_frame_bytes(output.image, output.padding);

    PatternSource source(settings, output);
    const Image& drawn = source.clip().image;
    const bool plain = settings.pattern == nullptr;
    const auto make = [&](const Options& options) {
        return plain ? Converter::filler(output.image, settings.colour, options)
                     : Converter(drawn, output.image, options);
    };
    const auto view = [&](const std::byte* data) { return plain ? Frame() : wrap(drawn, data); };
    run_job(source, {make, settings.options, view}, output, settings.output);
    return 0;
}

Flag pattern_argument(GenerateSettings& settings) {
    std::vector<std::string> all;
    for (const Pattern& pattern : patterns()) all.emplace_back(pattern.name);
    const std::string listed = join(all, ", ");
    const auto set = [&settings, listed](const std::string& typed) {
        for (const Pattern& pattern : patterns()) {
            if (lower_case(typed) == pattern.name) settings.pattern = &pattern;
        }
        try {
            if (settings.pattern == nullptr) settings.colour = parse_colour(typed);
        } catch (const UsageError& error) {
            throw UsageError(text("{}\nNor is it one of the patterns: {}.", error.what(), listed));
        }
    };
    const std::vector<std::string> colours = colour_names();
    all.insert(all.end(), colours.begin(), colours.end());
    return required({"PATTERN", "",
                     listed + ", or a colour: a name such as red, '#RRGGBB[AA]', or R,G,B[,A] with 1 for white.", set,
                     all});
}

}  // namespace

Command generate_command() {
    auto settings = std::make_shared<GenerateSettings>();
    JobSettings& output = settings->output;
    return {
        .name = "generate",
        .summary = "Write a test pattern or a plain colour",
        .description =
            "bars are the 100/0/75/0 bars of ITU-R BT.471, whose colours have SMPTE RP 219's code values in "
            "BT.709, and bars100 the 100/0/100/0 ones. ramp runs from black to white. zoneplate, noise and "
            "mandelbrot change with every frame. Each is defined in R'G'B' and coded as the output's tags say.",
        .groups =
            {
                {"Arguments",
                 {pattern_argument(*settings),
                  path_argument("OUT", "A file, numbered files as in frame%04d.png, or - for standard output.",
                                output.path)}},
                {"Picture",
                 Flags{required(size_flag("1920x1080, or a name such as 720p, 1080p or uhd.", output.image,
                                          &settings->options.interlaced)),
                       count_flag("--frames", "How many frames. Default: 1.", 1, output.frames),
                       count_flag("--seed", "Picks the noise. Default: 0.", 0, settings->seed),
                       switch_flag("--interlaced", "Code the frames as two fields.", settings->options.interlaced)} +
                     rounding_flags(settings->options)},
                {"Output", output_flags(output) + Flags{start_number_flag(
                                                      "--start-number", "The first numbered file's number. Default: 1.",
                                                      output.start_number)}},
                {"Running", backend_flags(settings->options) + report_flags(output)},
            },
        .examples = {{"Make a second of colour bars",
                      "pixmill generate bars bars.y4m --to yuv422p10le --size 1080p --frames 25"},
                     {"Make a black frame for an SDI card",
                      "pixmill generate black black.v210 --to v210 --size 1080p"}},
        .run = [settings] { return generate(*settings); },
    };
}

}  // namespace pixmill::apps
