/* Usage: pixmill-decode VIDEO FORMAT [WxH] > FRAMES.raw
 * Decodes a video to raw frames in one of FFmpeg's pixel formats, with pixmill where sws_scale would be.
 * With a size, each picture is letterboxed into it. */
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/parseutils.h>
#include <pixmill/ffmpeg.h>
#include <stdlib.h>

static void fail(const char* doing, const char* cause) {
    fprintf(stderr, "pixmill-decode: cannot %s: %s\n", doing, cause);
    exit(1);
}

static int check(int result, const char* doing) {
    if (result < 0) fail(doing, av_err2str(result));
    return result;
}

static void* need(void* allocated) {
    if (!allocated) fail("go on", "out of memory");
    return allocated;
}

/* A stream may change its size at any frame. */
static void allocate(AVFrame* converted, enum AVPixelFormat format, int width, int height) {
    if (converted->width == width && converted->height == height) return;
    av_frame_unref(converted);
    converted->format = format;
    converted->width = width;
    converted->height = height;
    check(av_frame_get_buffer(converted, 0), "allocate a frame");
}

static void write_frame(const AVFrame* frame) {
    const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(frame->format);
    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); ++plane) {
        const int bytes = av_image_get_linesize(frame->format, frame->width, plane);
        const int rows = AV_CEIL_RSHIFT(frame->height, plane == 1 || plane == 2 ? format->log2_chroma_h : 0);
        for (ptrdiff_t row = 0; row < rows; ++row) {
            fwrite(frame->data[plane] + row * frame->linesize[plane], 1, bytes, stdout);
        }
    }
    if (fflush(stdout) != 0 || ferror(stdout)) fail("write a frame", strerror(errno));
}

static AVCodecContext* open_decoder(const AVStream* stream) {
    const AVCodec* codec = avcodec_find_decoder(stream->codecpar->codec_id);
    if (!codec) fail("decode", avcodec_get_name(stream->codecpar->codec_id));
    AVCodecContext* decoder = need(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder, stream->codecpar), "set up the decoder");
    check(avcodec_open2(decoder, codec, NULL), "open the decoder");
    return decoder;
}

/* Gives the decoder the stream's next packet, or tells it that there are no more. */
static void feed(AVCodecContext* decoder, AVFormatContext* input, int stream) {
    AVPacket* packet = need(av_packet_alloc());
    int result = 0;
    while ((result = av_read_frame(input, packet)) >= 0 && packet->stream_index != stream) av_packet_unref(packet);
    if (result != AVERROR_EOF) check(result, "read the video");
    check(avcodec_send_packet(decoder, result == AVERROR_EOF ? NULL : packet), "decode");
    av_packet_free(&packet);
}

int main(int argc, char** argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "Usage: pixmill-decode VIDEO FORMAT [WxH] > FRAMES.raw\n");
        return 2;
    }
    const enum AVPixelFormat format = av_get_pix_fmt(argv[2]);
    if (format == AV_PIX_FMT_NONE) fail("find the pixel format", argv[2]);
    int width = 0;
    int height = 0;
    pixmill_options options = PIXMILL_INIT(pixmill_options);
    if (argc == 4) {
        check(av_parse_video_size(&width, &height, argv[3]), "read the size");
        options.fit = PIXMILL_FIT_CONTAIN;
    }

    AVFormatContext* input = NULL;
    check(avformat_open_input(&input, argv[1], NULL, NULL), "open the video");
    check(avformat_find_stream_info(input, NULL), "read the video");
    const int stream = check(av_find_best_stream(input, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0), "find a video stream");
    AVCodecContext* decoder = open_decoder(input->streams[stream]);
    AVFrame* decoded = need(av_frame_alloc());
    AVFrame* converted = need(av_frame_alloc());

    pixmill_av_context mill = {0};
    mill.options = &options;
    for (int result = 0; (result = avcodec_receive_frame(decoder, decoded)) != AVERROR_EOF;) {
        if (result == AVERROR(EAGAIN)) {
            feed(decoder, input, stream);
            continue;
        }
        check(result, "decode");
        /* A container's pixel aspect overrides the codec's. */
        decoded->sample_aspect_ratio = av_guess_sample_aspect_ratio(input, input->streams[stream], decoded);
        allocate(converted, format, width ? width : decoded->width, height ? height : decoded->height);
        if (pixmill_av_convert(&mill, decoded, converted) != PIXMILL_OK) fail("convert", mill.error);
        write_frame(converted);
    }
    pixmill_av_close(&mill);

    av_frame_free(&converted);
    av_frame_free(&decoded);
    avcodec_free_context(&decoder);
    avformat_close_input(&input);
    return 0;
}
