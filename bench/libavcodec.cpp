// FFmpeg has v210 as a codec. It is given the benchmark's own frames, so that it copies nothing.
#include "ffmpeg.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace pixmill::bench {
namespace {

class V210Codec {
public:
    V210Codec(const AVCodec* codec, const Image& planar, const Image& packed)
        : context_(avcodec_alloc_context3(codec), [](AVCodecContext* context) { avcodec_free_context(&context); }),
          planar_(planar),
          packed_bytes_(frame_bytes(packed)) {
        context_->width = planar.width;
        context_->height = planar.height;
        context_->pix_fmt = planar_.format;
        context_->time_base = {1, 25};
        context_->thread_count = 1;
        context_->opaque = this;
        context_->get_buffer2 = lend_frame;
        context_->get_encode_buffer = lend_packet;
        check_ffmpeg(avcodec_open2(context_.get(), codec, nullptr));
    }

    void decode(const Frame& source, const Frame& destination) {
        destination_ = destination;
        const auto packet = empty_packet();
        packet->buf = borrow(source, packed_bytes_);
        packet->data = plane(source, 0);
        packet->size = static_cast<int>(packed_bytes_);
        check_ffmpeg(avcodec_send_packet(context_.get(), packet.get()));
        check_ffmpeg(avcodec_receive_frame(context_.get(), empty_av_frame().get()));
    }

    void encode(const Frame& source, const Frame& destination) {
        destination_ = destination;
        check_ffmpeg(avcodec_send_frame(context_.get(), planar_.wrap(source).get()));
        check_ffmpeg(avcodec_receive_packet(context_.get(), empty_packet().get()));
    }

private:
    static std::shared_ptr<AVPacket> empty_packet() {
        return {av_packet_alloc(), [](AVPacket* packet) { av_packet_free(&packet); }};
    }

    static int lend_frame(AVCodecContext* context, AVFrame* frame, int /*flags*/) {
        const auto& self = *static_cast<V210Codec*>(context->opaque);
        attach(*frame, self.destination_, self.planar_.bytes);
        return 0;
    }

    static int lend_packet(AVCodecContext* context, AVPacket* packet, int /*flags*/) {
        const auto& self = *static_cast<V210Codec*>(context->opaque);
        packet->buf = borrow(self.destination_, self.packed_bytes_ + AV_INPUT_BUFFER_PADDING_SIZE);
        packet->data = packet->buf->data;
        return 0;
    }

    std::shared_ptr<AVCodecContext> context_;
    AvImage planar_;
    size_t packed_bytes_;
    Frame destination_;
};

Implementations libavcodec_implementations(const Case& job, InstructionSet limit) {
    limit_ffmpeg(limit);
    Convert convert;
    if (is_pair(job, "v210", "yuv422p10le")) {
        const AVCodec* decoder = avcodec_find_decoder(AV_CODEC_ID_V210);
        convert =
            std::bind_front(&V210Codec::decode, std::make_shared<V210Codec>(decoder, job.destination, job.source));
    } else if (is_pair(job, "yuv422p10le", "v210")) {
        const AVCodec* encoder = avcodec_find_encoder(AV_CODEC_ID_V210);
        convert =
            std::bind_front(&V210Codec::encode, std::make_shared<V210Codec>(encoder, job.source, job.destination));
    } else {
        return {};
    }
    return {{"libavcodec", ffmpeg_version(), "", job, convert}};
}

}  // namespace

Library libavcodec_library() { return {"libavcodec", libavcodec_implementations}; }

}  // namespace pixmill::bench
