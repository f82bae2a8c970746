#include "ffmpeg.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

namespace pixmill::bench {
namespace {

Convert classic_scaler(const AvImage& from, const AvImage& to, int flags) {
    const std::shared_ptr<SwsContext> context(sws_getContext(from.width, from.height, from.format, to.width, to.height,
                                                             to.format, flags, nullptr, nullptr, nullptr),
                                              sws_freeContext);
    if (!context) throw std::runtime_error("swscale refused a pair that it lists");
    constexpr int kUnity = 1 << 16;
    const int* matrix = sws_getCoefficients(SWS_CS_ITU709);
    sws_setColorspaceDetails(context.get(), matrix, from.rgb, matrix, to.rgb, 0, kUnity, kUnity);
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

}  // namespace

Entries swscale_entries(const Case& job) {
    const AvImage from(job.source);
    const AvImage to(job.destination);
    if (sws_isSupportedInput(from.format) <= 0 || sws_isSupportedOutput(to.format) <= 0) return {};
    av_log_set_level(AV_LOG_ERROR);
    const auto entry = [&](const char* settings, Convert convert) {
        return Entry{"swscale", ffmpeg_version(), settings, job, std::move(convert)};
    };
    return {
        entry("point", classic_scaler(from, to, SWS_POINT)),
            entry("fast bilinear", classic_scaler(from, to, SWS_FAST_BILINEAR)),
            entry("bicubic", classic_scaler(from, to, SWS_BICUBIC)),
#if LIBSWSCALE_VERSION_MAJOR >= 9
            entry("point, unstable, no dither", unstable_scaler(from, to)),
#endif
    };
}

}  // namespace pixmill::bench
