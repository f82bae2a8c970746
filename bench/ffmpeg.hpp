// What the entries of swscale and libavcodec share.
#pragma once

#include <memory>

#include "entry.hpp"
#include "pixmill/pixmill.hpp"

extern "C" {
#include <libavutil/avutil.h>
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
}

namespace pixmill::bench {

inline std::string ffmpeg_version() { return std::string("FFmpeg ") + av_version_info(); }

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

// An image in FFmpeg's terms, BT.709 where it is YUV.
struct AvImage {
    explicit AvImage(const Image& image)
        : format(av_get_pix_fmt(image.format.c_str())),
          width(image.width),
          height(image.height),
          rgb(format_info(image.format).model == PIXMILL_MODEL_RGB),
          bytes(frame_bytes(image)) {}

    [[nodiscard]] std::shared_ptr<AVFrame> wrap(const Frame& frame) const {
        auto result = empty_av_frame();
        result->format = format;
        result->width = width;
        result->height = height;
        result->colorspace = rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
        result->color_range = rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        attach(*result, frame, bytes);
        return result;
    }

    AVPixelFormat format;
    int width;
    int height;
    bool rgb;
    size_t bytes;
};

}  // namespace pixmill::bench
