#include "pipeline/job.hpp"

#include "clips/geometry_notices.hpp"
#include "clips/image_file.hpp"
#include "clips/light_notices.hpp"
#include "flags/conversion_flags.hpp"
#include "messages/print.hpp"
#include "pipeline/advice.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/progress.hpp"

namespace pixmill::apps {
namespace {

Stats total_stats(const std::vector<Converter>& converters) {
    Stats total = converters.front().stats();
    for (const Converter& converter : std::span(converters).subspan(1)) {
        const Stats stats = converter.stats();
        for (const auto time :
             {&Stats::upload_ms, &Stats::convert_ms, &Stats::download_ms, &Stats::staging_ms, &Stats::waiting_ms}) {
            total.*time += stats.*time;
        }
        total.gpu_frames += stats.gpu_frames;
    }
    return total;
}

void print_stats(const StageTimes& times, const Stats& stats, size_t output_bytes) {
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
    return Flags{format_flag(
               "--to",
               "The output's pixel format. An image file needs none, and a picture whose size, shape or light "
               "changes keeps its own.",
               settings.image.format)} +
           tag_flags("out", settings.image) + padding_flags("out", settings.padding) +
           Flags{
               choice_flag("--container", "How the output is stored, whatever its name.",
                           {"raw", "y4m", "png", "dpx", "tiff", "exr"},
                           [&settings](size_t index) { settings.container = static_cast<Container>(index); }),
               {"--fps", "N[/D]",
                "The frame rate in a Y4M, DPX or EXR output's header. Default: the input's, else 25 in Y4M.",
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

Flags report_flags(JobSettings& settings) {
    return {switch_flag("--stats", "Report the back end and the time of each stage.", settings.stats),
            switch_flag("--quiet", "Print no notes and no progress, only warnings and errors.", settings.quiet)};
}

void run_job(Source& source, const Conversion& conversion, ClipInfo output, const JobSettings& settings) {
    Options options = conversion.options;
    options.timings = settings.stats;
    options.log = [](void*, const char* message) { note(text("warning: {}", message)); };
    const auto pinned_for = options.backend == Backend::cuda ? std::optional(options.device) : std::nullopt;
    const bool single = holds_one_frame(settings.path, output.container);
    std::vector<Converter> converters;
    converters.push_back(conversion.make_converter(options));
    if (conversion.bobs && !single) {
        options.field = options.field == SourceField::top ? SourceField::bottom : SourceField::top;
        converters.push_back(conversion.make_converter(options));
    }
    const Converter& converter = converters.front();

    if (single && settings.frames != kAllFrames) check_one_frame(output.container, settings.frames);
    complete_output(output, source.clip(), converter);
    Sink sink(settings.path, output, settings.force, source.files());
    show(source.notices(), settings.quiet);
    show(advice(converter, source.clip(), output), settings.quiet);
    if (converter.info().source != nullptr) {
        show(geometry_notices(source.clip(), settings.image, output, options, converter), settings.quiet);
        show(light_notices(source.clip(), settings.image, output, options, converter), settings.quiet);
    }
    show(output_notices(settings, source.clip(), output), settings.quiet);

    const Layout planes = padded_layout(output.image, output.padding);
    const auto convert = [&](const std::byte* input, std::byte* converted, size_t picture) {
        converters[picture](conversion.view(input), frame_at(planes, converted));
    };
    StageTimes times;
    {
        Progress progress(single ? 1 : output.frames, !settings.quiet);
        times = run({source, sink, convert, [&](int64_t frames) { progress.update(frames); },
                     single ? 1 : settings.frames, pinned_for, converters.size()});
    }
    if (const std::string warning = source.length_warning(); !warning.empty()) note("warning: " + warning);
    if (single && settings.frames == kAllFrames && source.has_more()) {
        note(
            text("warning: {} holds only the first frame; --start N picks another, and a name like frame%04d.{} "
                 "takes them all",
                 escaped(settings.path), image_file_type(output.container)->extensions.front()));
    }
    if (settings.stats) print_stats(times, total_stats(converters), sink.frame_bytes());
}

}  // namespace pixmill::apps
