// FFmpeg's filters for light: the usual chain from HDR10 to SDR, and lut3d.
#include <filesystem>
#include <fstream>
#include <random>

#include "bench/picture.hpp"
#include "ffmpeg.hpp"
#include "messages/text.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace pixmill::bench {
namespace {

constexpr const char* kZscaleChain =
    "zscale=tin=smpte2084:pin=bt2020:min=bt2020nc:rin=tv:t=linear:npl=203:p=bt709:m=gbr,format=gbrpf32le,"
    "tonemap=mobius:desat=0:peak=4.926,zscale=t=bt709:m=bt709:r=tv,format=yuv420p";

// Its tone curve is another.
constexpr double kToneMapTolerance = 0.1;

// The filters write to frames of their own, and the copy out of those is part of their time.
Convert filter_chain(const Case& job, const std::string& filters) {
    const AvImage from(job.source);
    const AvImage to(job.destination);
    const std::shared_ptr<AVFilterGraph> graph(avfilter_graph_alloc(),
                                               [](AVFilterGraph* own) { avfilter_graph_free(&own); });
    graph->nb_threads = 1;
    const std::string text = apps::text("buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/25,{},buffersink@out",
                                        from.width, from.height, job.source.format, filters);
    AVFilterInOut* inputs = nullptr;
    AVFilterInOut* outputs = nullptr;
    check_ffmpeg(avfilter_graph_parse2(graph.get(), text.c_str(), &inputs, &outputs));
    check_ffmpeg(avfilter_graph_config(graph.get(), nullptr));
    return [=](const Frame& source, const Frame& destination) {
        // With a second reference, no filter works in place.
        const auto input = from.wrap(source);
        check_ffmpeg(av_buffersrc_add_frame_flags(avfilter_graph_get_filter(graph.get(), "buffer@in"), input.get(),
                                                  AV_BUFFERSRC_FLAG_KEEP_REF));
        const auto made = empty_av_frame();
        check_ffmpeg(av_buffersink_get_frame(avfilter_graph_get_filter(graph.get(), "buffersink@out"), made.get()));
        check_ffmpeg(av_frame_copy(to.wrap(destination).get(), made.get()));
    };
}

// lut3d takes its table only from a file.
Convert lut3d(const Case& job) {
    const auto path = std::filesystem::temp_directory_path() / apps::text("pixmill-{}.cube", std::random_device()());
    {
        std::ofstream cube(path);
        cube << "LUT_3D_SIZE " << kCameraLutSize << "\n";
        int count = 0;
        for (const float value : camera_lut_rows()) cube << value << (++count % 3 == 0 ? "\n" : " ");
    }
    Convert convert = filter_chain(job, apps::text("lut3d=file='{}':interp=tetrahedral", path.generic_string()));
    std::filesystem::remove(path);
    return convert;
}

Implementations libavfilter_light_converters(const Case& job, InstructionSet limit) {
    limit_ffmpeg(limit);
    if (job.options.lut) return {{"libavfilter", ffmpeg_version(), "lut3d", job, lut3d(job)}};
    if (job.destination.transfer != TransferCurve::bt709 || avfilter_get_by_name("zscale") == nullptr) return {};
    return {{"libavfilter", ffmpeg_version(), "zscale and tonemap", job, filter_chain(job, kZscaleChain), false,
             kToneMapTolerance}};
}

}  // namespace

Library libavfilter_library() { return {.name = "libavfilter", .light_converters = libavfilter_light_converters}; }

}  // namespace pixmill::bench
