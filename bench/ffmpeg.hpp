// What swscale and libavcodec share.
#pragma once

#include <memory>

#include "implementation.hpp"
#include "jobs.hpp"
#include "pixmill/pixmill.hpp"

extern "C" {
#include <libavutil/avutil.h>
#include <libavutil/cpu.h>
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
}

namespace pixmill::bench {

inline std::string ffmpeg_version() { return std::string("FFmpeg ") + av_version_info(); }

// Also silences its warnings. Affects the contexts that are made afterwards.
inline void limit_ffmpeg(InstructionSet limit) {
    constexpr int kAvx = AV_CPU_FLAG_AVX | AV_CPU_FLAG_AVX2 | AV_CPU_FLAG_FMA3 | AV_CPU_FLAG_FMA4 | AV_CPU_FLAG_XOP;
    constexpr int kAvx512 = AV_CPU_FLAG_AVX512 | AV_CPU_FLAG_AVX512 << 1;  // The second is Ice Lake's, from FFmpeg 5.1.
    av_log_set_level(AV_LOG_ERROR);
    static const int kDetected = av_get_cpu_flags();
    switch (limit) {
    case InstructionSet::portable: return av_force_cpu_flags(0);
    case InstructionSet::sse4: return av_force_cpu_flags(kDetected & ~kAvx & ~kAvx512);
    case InstructionSet::avx2: return av_force_cpu_flags(kDetected & ~kAvx512);
    case InstructionSet::all: return av_force_cpu_flags(kDetected);
    }
}

inline void check_ffmpeg(int result) {
    if (result >= 0) return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> words{};
    av_strerror(result, words.data(), words.size());
    throw std::runtime_error(std::string("FFmpeg failed: ") + words.data());
}

// A reference to memory that FFmpeg must not free. Without one, it would copy the frame.
inline AVBufferRef* borrow(const Frame& frame, size_t bytes) {
    return av_buffer_create(
        plane(frame, 0), bytes, [](void*, uint8_t*) {}, nullptr, 0);
}

inline void attach(AVFrame& target, const Frame& frame, size_t bytes) {
    target.buf[0] = borrow(frame, bytes);
    for (int index = 0; index < PIXMILL_MAX_PLANES; ++index) {
        target.data[index] = plane(frame, index);
        target.linesize[index] = stride(frame, index);
    }
}

inline std::shared_ptr<AVFrame> empty_av_frame() {
    return {av_frame_alloc(), [](AVFrame* frame) { av_frame_free(&frame); }};
}

// An image in FFmpeg's terms.
struct AvImage {
    explicit AvImage(const Image& image)
        : format(av_get_pix_fmt(image.format.c_str())),
          width(image.width),
          height(image.height),
          matrix(is_rgb(image)                   ? AVCOL_SPC_RGB
                 : image.matrix == Matrix::bt601 ? AVCOL_SPC_BT470BG
                                                 : AVCOL_SPC_BT709),
          full_range(is_rgb(image) || image.range == Range::full),
          bytes(frame_bytes(image)) {}

    [[nodiscard]] std::shared_ptr<AVFrame> wrap(const Frame& frame) const {
        auto result = empty_av_frame();
        result->format = format;
        result->width = width;
        result->height = height;
        result->colorspace = matrix;
        result->color_range = full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        attach(*result, frame, bytes);
        return result;
    }

    AVPixelFormat format;
    int width;
    int height;
    AVColorSpace matrix;
    bool full_range;
    size_t bytes;
};

}  // namespace pixmill::bench
