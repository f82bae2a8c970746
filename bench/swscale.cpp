#include <map>

#include "ffmpeg.hpp"
#include "resizing.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

namespace pixmill::bench {
namespace {

// It widens five bits with zeros.
constexpr double kSwscaleTolerance = 0.03;

Convert classic_scaler(const AvImage& from, const AvImage& to, int flags) {
    const std::shared_ptr<SwsContext> context(sws_getContext(from.width, from.height, from.format, to.width, to.height,
                                                             to.format, flags, nullptr, nullptr, nullptr),
                                              sws_freeContext);
    if (!context) throw std::runtime_error("swscale refused a pair that it lists");
    constexpr int kUnity = 1 << 16;
    const int* matrix = sws_getCoefficients(from.matrix == AVCOL_SPC_RGB ? to.matrix : from.matrix);
    sws_setColorspaceDetails(context.get(), matrix, from.full_range, matrix, to.full_range, 0, kUnity, kUnity);
    return [=](const Frame& source, const Frame& destination) {
        const auto in = from.wrap(source);
        const auto out = to.wrap(destination);
        check_ffmpeg(sws_scale(context.get(), in->data, in->linesize, 0, from.height, out->data, out->linesize));
    };
}

#if LIBSWSCALE_VERSION_MAJOR >= 9
// FFmpeg 8 added new kernels behind a flag. Where they lack a pair, it falls back on the classic ones.
Convert unstable_scaler(const AvImage& from, const AvImage& to) {
    const std::shared_ptr<SwsContext> context(sws_alloc_context(), sws_freeContext);
    context->flags = SWS_POINT | SWS_UNSTABLE;
    context->dither = SWS_DITHER_NONE;
    context->threads = 1;
    return [=](const Frame& source, const Frame& destination) {
        check_ffmpeg(sws_scale_frame(context.get(), to.wrap(destination).get(), from.wrap(source).get()));
    };
}
#endif

// Jobs that swscale accepts and, in FFmpeg 5.1 at least, does not do.
bool is_done_wrongly(const Case& job) {
    const std::string& from = job.source.format;
    const bool full_range = tags_of(job).range == Range::full;
    const bool skips_chroma = from.starts_with("nv") && from == job.destination.format;
    const bool ignores_range =
        (is_pair(job, "bgr24", "yuv420p") && full_range) || (from == "gray" && is_rgb(job.destination) && !full_range);
    return skips_chroma || ignores_range;
}

Implementations swscale_implementations(const Case& job, InstructionSet limit) {
    const AvImage from(job.source);
    const AvImage to(job.destination);
    if (sws_isSupportedInput(from.format) <= 0 || sws_isSupportedOutput(to.format) <= 0 || is_done_wrongly(job))
        return {};
    limit_ffmpeg(limit);
    Implementations all;
    const auto add = [&](const char* settings, Convert convert) {
        all.push_back({"swscale", ffmpeg_version(), settings, job, std::move(convert), false, kSwscaleTolerance});
    };
    if (tags_of(job).chroma_up == ChromaUp::linear) {
        // Without the last two flags, swscale repeats chroma on the way to RGB.
        add("bilinear", classic_scaler(from, to, SWS_BILINEAR | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND));
        return all;
    }
    add("point", classic_scaler(from, to, SWS_POINT));
    add("fast bilinear", classic_scaler(from, to, SWS_FAST_BILINEAR));
#if LIBSWSCALE_VERSION_MAJOR >= 9
    add("point, unstable, no dither", unstable_scaler(from, to));
#endif
    return all;
}

Implementations swscale_resizers(const Case& job, InstructionSet limit) {
    static const std::map<ResizeFilter::Kind, int> kFlags{{ResizeFilter::nearest, SWS_POINT},
                                                          {ResizeFilter::bilinear, SWS_BILINEAR},
                                                          {ResizeFilter::bicubic, SWS_BICUBIC},
                                                          {ResizeFilter::lanczos, SWS_LANCZOS},
                                                          {ResizeFilter::area, SWS_AREA}};
    const AvImage from(job.source);
    const AvImage to(job.destination);
    const auto flag = kFlags.find(job.options.filter.kind);
    if (sws_isSupportedInput(from.format) <= 0 || sws_isSupportedOutput(to.format) <= 0 || flag == kFlags.end())
        return {};
    limit_ffmpeg(limit);
    return {{"swscale", ffmpeg_version(), "", job,
             classic_scaler(from, to, job.options.no_antialias ? SWS_FAST_BILINEAR : flag->second)}};
}

// Its XYZ has a gamma of 2.2 for sRGB's curve, and no headroom above white.
constexpr double kXyzTolerance = 0.05;

Implementations swscale_light_converters(const Case& job, InstructionSet limit) {
    if (job.destination.transfer != TransferCurve::st428) return {};
    limit_ffmpeg(limit);
    return {{"swscale", ffmpeg_version(), "", job,
             classic_scaler(AvImage(job.source), AvImage(job.destination), SWS_POINT), false, kXyzTolerance}};
}

}  // namespace

Library swscale_library() {
    return {"swscale", swscale_implementations, nullptr, swscale_resizers, swscale_light_converters};
}

}  // namespace pixmill::bench
