// AVFrames of noise, and a context to convert them with.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "pixmill/ffmpeg.h"
#include "pixmill/pixmill.hpp"

namespace pixmill {

using AvFrame = std::shared_ptr<AVFrame>;
using Bytes = std::vector<std::byte>;

constexpr int kWidth = 22;
constexpr int kHeight = 12;

inline AvFrame make_frame(AVPixelFormat format, int width = kWidth, int height = kHeight) {
    AvFrame frame(av_frame_alloc(), [](AVFrame* made) { av_frame_free(&made); });
    frame->format = format;
    frame->width = width;
    frame->height = height;
    std::minstd_rand random(format + 1);
    if (av_frame_get_buffer(frame.get(), 0) < 0) return frame;
    for (uint8_t& byte : std::span(frame->buf[0]->data, frame->buf[0]->size)) byte = random() >> 8;
    return frame;
}

// Without the padding of its rows.
inline Bytes packed(const AVFrame& frame) {
    const Layout rows = layout({av_get_pix_fmt_name(AVPixelFormat(frame.format)), frame.width, frame.height});
    Bytes all;
    for (int plane = 0; plane < rows.planes; ++plane) {
        for (int row = 0; row < rows.rows[plane]; ++row) {
            const auto* start = reinterpret_cast<const std::byte*>(frame.data[plane] + row * frame.linesize[plane]);
            all.insert(all.end(), start, start + rows.row_bytes[plane]);
        }
    }
    return all;
}

inline Bytes directly(const AVFrame& source, Image from, const Image& to, const Options& options = {}) {
    from.width = source.width;
    from.height = source.height;
    const Converter convert(from, to, options);
    Bytes result(frame_bytes(convert.destination()));
    convert(packed(source), result);
    return result;
}

class FFmpeg : public testing::Test {
protected:
    ~FFmpeg() override { pixmill_av_close(&context); }

    Bytes converted(const AvFrame& source, const AvFrame& destination) {
        EXPECT_EQ(pixmill_av_convert(&context, source.get(), destination.get()), PIXMILL_OK) << context.error;
        return packed(*destination);
    }

    Bytes as_rgb(const AvFrame& source) { return converted(source, make_frame(AV_PIX_FMT_RGB24, source->width)); }

    void expect_refusal(const AvFrame& source, pixmill_status status, const std::string& words) {
        const AvFrame destination = make_frame(AV_PIX_FMT_RGB24);
        const Bytes before = packed(*destination);
        EXPECT_EQ(pixmill_av_convert(&context, source.get(), destination.get()), status) << words;
        EXPECT_NE(std::string(context.error).find(words), std::string::npos) << context.error;
        EXPECT_EQ(packed(*destination), before);
    }

    pixmill_av_context context{};
};

}  // namespace pixmill
