#include "pipeline/job.hpp"

#include "clips/png.hpp"
#include "clips/signatures.hpp"
#include "clips/y4m.hpp"
#include "flags/conversion_flags.hpp"
#include "messages/errors.hpp"
#include "messages/print.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/progress.hpp"
#include "pipeline/tag_line.hpp"

namespace pixmill::apps {
namespace {

Container choose_container(const OutputSettings& settings, const ClipInfo& input) {
    if (settings.container) return *settings.container;
    const std::string extension = extension_of(settings.path);
    if (extension == "y4m") return Container::y4m;
    if (extension == "png") return Container::png;
    const std::string& format = settings.image.format;
    if (settings.path == "-" && input.container == Container::y4m && !format.empty() && settings.strides.empty()) {
        if (y4m::ffmpeg_reads(format) || format == input.image.format) return Container::y4m;
    }
    return Container::raw;
}

// PNG fixes the order of a sample's bytes, so --to may name either.
std::string png_format(const std::string& asked, const ClipInfo& input) {
    if (asked.empty()) return png::kind_for(input.image.format).format();
    std::string stored = png::kind_for(asked).format();
    const std::string own_name = format_info(asked).name;
    if (own_name == stored || (own_name.ends_with("le") && own_name.substr(0, own_name.size() - 2) + "be" == stored)) {
        return stored;
    }
    throw UsageError(
        text("PNG cannot hold {}; leave --to out, or give gray, gray16, rgb24, rgba, rgb48 or rgba64", asked));
}

std::string choose_format(const std::string& asked, Container container, const ClipInfo& input) {
    if (container == Container::png) return png_format(asked, input);
    if (asked.empty()) {
        throw UsageError("--to FORMAT is needed, except for PNG output (OUT.png); `pixmill formats` lists the formats");
    }
    if (container == Container::y4m && !y4m::holds(asked)) {
        throw UsageError(text("Y4M cannot hold {}, only planar YUV and gray; use --to {}, or write raw frames", asked,
                              y4m::nearest_format(asked)));
    }
    return asked;
}

void warn_about(const ClipInfo& output, const OutputSettings& settings) {
    const std::string extension = extension_of(settings.path);
    if (!settings.container && is_other_types_extension(extension)) {
        note(text("warning: {} gets raw frames, whatever its name; to make a real .{} file, pipe them to ffmpeg",
                  settings.path, extension));
    }
    if (output.container != Container::png && Sequence::parse(settings.path)) {
        note(text("warning: all frames go to one file named {}, since only PNG files are numbered", settings.path));
    }
    if (output.container != Container::y4m || settings.quiet) return;
    if (settings.field_order && output.labels.scan == Scan::progressive) {
        note("the output is labelled progressive, since --field-order counts only with --interlaced");
    }
    if (!y4m::ffmpeg_reads(output.image.format)) {
        note(text("ffmpeg, x264 and x265 do not read {} in Y4M", output.image.format));
    }
    if (!y4m::labels_siting(output.image)) {
        note(text("Y4M cannot say that this {} is sited {}, and readers take it as left; --out-siting left makes it so",
                  output.image.format, name(output.image.siting)));
    }
}

void print_stats(const StageTimes& times, const Converter& converter, size_t output_bytes) {
    const Stats stats = converter.stats();
    const auto frames = static_cast<double>(times.frames);
    const auto each = [&](double seconds) { return 1000 * seconds / frames; };
    note(text("{} in {:.3f} s, {:.1f} fps, {:.2f} GB/s written", counted(times.frames, "frame"), times.whole,
              frames / times.whole, frames * static_cast<double>(output_bytes) / times.whole / 1e9));
    note(text("back end {}: {}", name(static_cast<Backend>(stats.backend)), std::string_view(stats.reason)));
    note(text("per frame, overlapping: read {:.3f} ms, convert {:.3f} ms, write {:.3f} ms", each(times.read),
              each(times.convert), each(times.write)));
    note(
        text("per frame, within convert: upload {:.3f} ms, kernel {:.3f} ms, download {:.3f} ms, staging {:.3f} ms, "
             "waiting {:.3f} ms; {} on a GPU",
             stats.upload_ms / frames, stats.convert_ms / frames, stats.download_ms / frames, stats.staging_ms / frames,
             stats.waiting_ms / frames, counted(stats.gpu_frames, "frame")));
}

}  // namespace

Flags output_flags(OutputSettings& settings) {
    return Flags{format_flag("--to", "The output's pixel format. PNG needs none.", settings.image.format)} +
           tag_flags("out", settings.image) +
           Flags{
               stride_flag("out", settings.strides),
               choice_flag("--container", "How the output is stored, whatever its name.", {"raw", "y4m", "png"},
                           [&settings](size_t index) { settings.container = static_cast<Container>(index); }),
               {"--fps", "N[/D]", "The frame rate in a Y4M output's header. Default: the input's, else 25.",
                [&settings](const std::string& typed) { settings.rate = parse_rate(typed); }},
               choice_flag("--field-order",
                           "The first field in an interlaced Y4M output's header. Default: the input's, else top.",
                           {"top", "bottom"},
                           [&settings](size_t index) {
                               settings.field_order = index == 0 ? Scan::top_first : Scan::bottom_first;
                           }),
               switch_flag("--force", "Replace an existing file.", settings.force),
           };
}

Flags report_flags(OutputSettings& settings) {
    return {switch_flag("--stats", "Report the back end and the time of each stage.", settings.stats),
            switch_flag("--quiet", "Print no notes and no progress, only warnings and errors.", settings.quiet)};
}

ClipInfo plan_output(const OutputSettings& settings, const ClipInfo& input) {
    ClipInfo output{choose_container(settings, input), settings.image, {}, input.labels, {}};
    output.image.format = choose_format(settings.image.format, output.container, input);
    output.image.width = input.image.width;
    output.image.height = input.image.height;
    if (output.container != Container::raw && !settings.strides.empty()) {
        throw UsageError("--out-stride is for raw output; Y4M and PNG have no padding");
    }
    output.strides = complete_strides(output.image, settings.strides);
    checked_frame_bytes(output.image, output.strides);
    if (settings.rate) output.labels.rate = *settings.rate;
    if (settings.field_order && output.labels.scan != Scan::progressive) output.labels.scan = *settings.field_order;
    if (settings.frames != kAllFrames) output.frames = settings.frames;
    if (input.frames) output.frames = std::min(*input.frames, settings.frames);
    return output;
}

void run_job(Source& source, const Conversion& conversion, ClipInfo output, const OutputSettings& settings) {
    Options options = conversion.options;
    options.timings = settings.stats;
    options.log = [](void*, const char* message) { note(text("warning: {}", message)); };
    const Converter converter = conversion.make_converter(options);
    const auto pinned_for = options.backend == Backend::cuda ? std::optional(options.device) : std::nullopt;

    const bool single = holds_one_frame(settings.path, output.container);
    if (single && settings.frames > 1 && settings.frames != kAllFrames) {
        throw UsageError("a PNG file holds one frame; for more, number the name, as in frame%04d.png");
    }
    output.image = converter.destination();
    Sink sink(settings.path, output, settings.force, source.files());
    show(source.notices(), settings.quiet);
    const std::string tags = tag_line(converter, source.clip().image, output);
    if (!settings.quiet && !tags.empty()) note(tags);
    warn_about(output, settings);

    const auto convert = [&](const std::byte* input, std::byte* converted) {
        converter(conversion.view(input), wrap(output.image, converted, output.strides));
    };
    StageTimes times;
    {
        Progress progress(single ? 1 : output.frames, !settings.quiet);
        times = run({source, sink, convert, [&](int64_t frames) { progress.update(frames); },
                     single ? 1 : settings.frames, pinned_for});
    }
    if (const std::string length_warning = source.length_warning(); !length_warning.empty())
        note("warning: " + length_warning);
    if (single && settings.frames == kAllFrames && source.has_more()) {
        note(
            text("warning: {} holds only the first frame; --start N picks another, and a name like frame%04d.png "
                 "takes them all",
                 settings.path));
    }
    if (settings.stats) print_stats(times, converter, sink.frame_bytes());
}

}  // namespace pixmill::apps
