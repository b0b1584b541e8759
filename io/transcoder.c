#include "io/transcoder.h"

#include "io/filter.h"

#include <stdbool.h>

#define BITS_PER_CHANNEL 96000  // A second.
#define USUAL_RATE 48000

#define CHECK(call)                                                                                \
    do {                                                                                           \
        const int error_ = (call);                                                                 \
        if (error_ < 0)                                                                            \
            return error_;                                                                         \
    } while (0)

struct io_transcoder {
    AVCodecContext *decoder, *encoder;
    io_filter filter;  // Made anew for each format of the input, as broadcasts change it midway.
    int rate, channels;
    AVFrame *frame;
    AVPacket *packet;
};

// Encoders differ in what they take, and say so by refusing to open.
static int open_encoder(io_transcoder *t, const AVOutputFormat *container)
{
    const AVCodec *codec = avcodec_find_encoder(container->audio_codec);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    const enum AVSampleFormat formats[] = {AV_SAMPLE_FMT_FLTP, AV_SAMPLE_FMT_FLT,
                                           AV_SAMPLE_FMT_S16};
    const int rates[] = {t->decoder->sample_rate, USUAL_RATE};
    const int channels[] = {t->decoder->ch_layout.nb_channels, 2};
    int error = -1;
    for (int i = 0; error < 0 && i < 2 * 2 * 3; i++) {
        avcodec_free_context(&t->encoder);
        AVCodecContext *encoder = t->encoder = avcodec_alloc_context3(codec);
        if (!encoder)
            return AVERROR(ENOMEM);
        encoder->sample_fmt = formats[i % 3];
        encoder->sample_rate = rates[i / 3 % 2];
        av_channel_layout_default(&encoder->ch_layout, channels[i / 6]);
        encoder->bit_rate = (int64_t)BITS_PER_CHANNEL * channels[i / 6];
        encoder->time_base = (AVRational){1, encoder->sample_rate};
        if (container->flags & AVFMT_GLOBALHEADER)
            encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        error = avcodec_open2(encoder, codec, NULL);
    }
    return error;
}

int io_transcoder_open(const AVStream *from, const AVFormatContext *muxer,
                       io_transcoder **transcoder)
{
    io_transcoder *t = *transcoder = av_mallocz(sizeof *t);
    const AVCodec *codec = avcodec_find_decoder(from->codecpar->codec_id);
    if (!t || !codec)
        return t ? AVERROR_DECODER_NOT_FOUND : AVERROR(ENOMEM);
    t->decoder = avcodec_alloc_context3(codec);
    t->frame = av_frame_alloc();
    t->packet = av_packet_alloc();
    if (!t->decoder || !t->frame || !t->packet)
        return AVERROR(ENOMEM);
    CHECK(avcodec_parameters_to_context(t->decoder, from->codecpar));
    t->decoder->pkt_timebase = from->time_base;
    CHECK(avcodec_open2(t->decoder, codec, NULL));
    return open_encoder(t, muxer->oformat);
}

void io_transcoder_close(io_transcoder **transcoder)
{
    io_transcoder *t = *transcoder;
    if (!t)
        return;
    avcodec_free_context(&t->decoder);
    avcodec_free_context(&t->encoder);
    io_filter_close(&t->filter);
    av_frame_free(&t->frame);
    av_packet_free(&t->packet);
    av_freep(transcoder);
}

int io_transcoder_describe(const io_transcoder *transcoder, AVStream *to)
{
    to->time_base = transcoder->encoder->time_base;
    return avcodec_parameters_from_context(to->codecpar, transcoder->encoder);
}

static int open_filter(io_transcoder *t, const AVFrame *like)
{
    const AVCodecContext *encoder = t->encoder;
    const AVRational time_base = t->decoder->pkt_timebase;
    char from[256], to[256];
    av_channel_layout_describe(&like->ch_layout, from, sizeof from);
    av_channel_layout_describe(&encoder->ch_layout, to, sizeof to);
    t->rate = like->sample_rate;
    t->channels = like->ch_layout.nb_channels;
    io_filter_close(&t->filter);
    // With async, a gap in the timestamps becomes silence, which keeps what follows in step.
    CHECK(io_filter_open(&t->filter,
                         "abuffer=time_base=%d/%d:sample_rate=%d:sample_fmt=%s:channel_layout=%s,"
                         "aresample=async=1,"
                         "aformat=sample_fmts=%s:sample_rates=%d:channel_layouts=%s,abuffersink",
                         time_base.num, time_base.den, t->rate,
                         av_get_sample_fmt_name(like->format), from,
                         av_get_sample_fmt_name(encoder->sample_fmt), encoder->sample_rate, to));
    if (encoder->frame_size)
        av_buffersink_set_frame_size(t->filter.sink, (unsigned)encoder->frame_size);
    return 0;
}

static int unless_drained(int error)
{
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

static int encode(io_transcoder *t, const AVFrame *frame, AVFormatContext *muxer,
                  const AVStream *to)
{
    int error = avcodec_send_frame(t->encoder, frame);
    while (error >= 0 && (error = avcodec_receive_packet(t->encoder, t->packet)) >= 0) {
        t->packet->stream_index = to->index;
        av_packet_rescale_ts(t->packet, t->encoder->time_base, to->time_base);
        CHECK(av_interleaved_write_frame(muxer, t->packet));
    }
    return unless_drained(error);
}

static int resample(io_transcoder *t, AVFrame *frame, AVFormatContext *muxer, const AVStream *to)
{
    int error = av_buffersrc_add_frame(t->filter.source, frame);
    while (error >= 0 && (error = av_buffersink_get_frame(t->filter.sink, t->frame)) >= 0) {
        error = encode(t, t->frame, muxer, to);
        av_frame_unref(t->frame);
    }
    return unless_drained(error);
}

int io_transcoder_write(io_transcoder *transcoder, const AVPacket *packet, AVFormatContext *muxer,
                        const AVStream *to)
{
    io_transcoder *t = transcoder;
    AVFrame *frame = t->frame;
    int error = avcodec_send_packet(t->decoder, packet);
    while (error >= 0 && (error = avcodec_receive_frame(t->decoder, frame)) >= 0) {
        if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
        if (frame->sample_rate != t->rate || frame->ch_layout.nb_channels != t->channels)
            CHECK(open_filter(t, frame));
        CHECK(resample(t, frame, muxer, to));
    }
    CHECK(unless_drained(error));
    if (packet)
        return 0;
    if (t->filter.graph)
        CHECK(resample(t, NULL, muxer, to));
    return encode(t, NULL, muxer, to);
}
