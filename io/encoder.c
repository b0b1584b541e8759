#include "io/encoder.h"

#include "io/failure.h"
#include "io/frame.h"
#include "io/log.h"
#include "io/orientation.h"
#include "io/path.h"
#include "io/side_data.h"
#include "io/tracks.h"

#include <libavutil/avstring.h>

#include <string.h>

struct io_encoder {
    io_encoder_params params;
    AVFormatContext *muxer;
    AVStream *stream;  // NULL until the first frame.
    AVCodecContext *codec;
    AVPacket *packet;
    io_pixels pixels;
    io_converter converter;
    io_tracks *tracks;                // May be NULL.
    int64_t start;                    // The frames' pts that is 0 in the output.
    int64_t last_pts, last_duration;  // In the codec's time base.
};

static bool check(const io_encoder *encoder, int error)
{
    if (error == AVERROR(ENOMEM))
        return FAIL("%s: out of memory while encoding", encoder->params.name);
    return error >= 0 || CANNOT_WRITE(encoder->params.name, io_log_reason(error));
}

// The input's own keeps uneven timestamps exactly. Where the time base has to be the frame rate,
// they are rounded to it.
static AVRational choose_time_base(const io_encoder_params *params)
{
    const bool container_allows =
        params->container->flags & AVFMT_VARIABLE_FPS || io_is_quicktime_family(params->container);
    const bool codec_allows =
        !av_match_name(avcodec_get_name(params->codec->id), "mpeg1video,mpeg2video,mpeg4,theora");
    return container_allows && codec_allows ? params->timing.time_base
                                            : av_inv_q(params->timing.frame_rate);
}

bool io_encoder_open(const io_encoder_params *params, io_encoder **encoder)
{
    io_encoder *created = *encoder = av_mallocz(sizeof *created);
    if (!created)
        return OUT_OF_MEMORY("an output");
    created->params = *params;
    created->last_pts = -1;
    created->codec = avcodec_alloc_context3(params->codec);
    created->packet = av_packet_alloc();
    char *url = io_path_is_pipe(params->path) ? av_strdup("pipe:1") : io_path_url(params->path);
    const int error =
        created->codec && created->packet && url
            ? avformat_alloc_output_context2(&created->muxer, params->container, NULL, url)
            : AVERROR(ENOMEM);
    av_free(url);
    TRY(check(created, error));
    created->muxer->flags |= AVFMT_FLAG_BITEXACT;  // No random identifiers: runs can be compared.
    if (!strcmp(params->container->name, "yuv4mpegpipe"))  // For more than 8 bits.
        created->muxer->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    return true;
}

void io_encoder_close(io_encoder **encoder)
{
    io_encoder *closing = *encoder;
    if (!closing)
        return;
    io_tracks_close(&closing->tracks);
    if (closing->muxer)
        avio_closep(&closing->muxer->pb);
    avformat_free_context(closing->muxer);
    avcodec_free_context(&closing->codec);
    av_packet_free(&closing->packet);
    io_converter_release(&closing->converter);
    av_freep(encoder);
}

static bool open_codec(io_encoder *encoder, const AVFrame *frame)
{
    const io_encoder_params *params = &encoder->params;
    encoder->pixels = io_codec_pixels(params->codec, params->container, frame);

    AVCodecContext *codec = encoder->codec;
    codec->width = frame->width;
    codec->height = frame->height;
    codec->sample_aspect_ratio = frame->sample_aspect_ratio;
    codec->pix_fmt = encoder->pixels.format;
    codec->color_range = encoder->pixels.range;
    codec->colorspace = encoder->pixels.matrix;
    codec->color_primaries = frame->color_primaries;
    codec->color_trc = frame->color_trc;
    codec->chroma_sample_location = frame->chroma_location;
    codec->field_order = AV_FIELD_PROGRESSIVE;
    codec->time_base = choose_time_base(params);
    codec->framerate = params->timing.frame_rate;
    if (params->container->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

    AVDictionary *options = NULL;
    io_codec_tune(codec, &options);
    const int error = avcodec_open2(codec, params->codec, &options);
    av_dict_free(&options);
    if (error < 0 && error != AVERROR(ENOMEM))
        return FAIL("%s: %s cannot encode %dx%d %s: %s", params->name, params->codec->name,
                    codec->width, codec->height, av_get_pix_fmt_name(codec->pix_fmt),
                    io_log_reason(error));
    return check(encoder, error);
}

static bool open_tracks(io_encoder *encoder)
{
    const io_encoder_params *params = &encoder->params;
    const char *input = params->original.path;
    if (!input || params->container->audio_codec == AV_CODEC_ID_NONE)
        return true;
    if (!io_path_can_be_reread(input)) {
        if (!io_path_is_pipe(input))  // That is Y4M, which has none.
            io_warn("%s: can be read only once, so any sound is left out", input);
        return true;
    }
    const io_tracks_params copying = {
        input, params->name, av_rescale_q(encoder->start, params->timing.time_base, AV_TIME_BASE_Q),
        params->original.lacks_start, params->original.lacks_end};
    return io_tracks_open(&copying, encoder->muxer, &encoder->tracks);
}

static bool write_header(io_encoder *encoder, const AVFrame *frame)
{
    AVFormatContext *muxer = encoder->muxer;
    AVStream *stream = encoder->stream = avformat_new_stream(muxer, NULL);
    TRY(check(encoder, stream ? avcodec_parameters_from_context(stream->codecpar, encoder->codec)
                              : AVERROR(ENOMEM)));
    stream->time_base = encoder->codec->time_base;
    stream->avg_frame_rate = encoder->codec->framerate;
    stream->sample_aspect_ratio = encoder->codec->sample_aspect_ratio;
    // Apple's players know HEVC by no other tag.
    if (io_is_quicktime_family(muxer->oformat) && encoder->codec->codec_id == AV_CODEC_ID_HEVC)
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    TRY(io_side_data_to_stream(frame, stream) && open_tracks(encoder));

    if (!(muxer->oformat->flags & AVFMT_NOFILE))
        TRY(check(encoder, avio_open(&muxer->pb, muxer->url, AVIO_FLAG_WRITE)));
    AVDictionary *options = NULL;
    if (!io_path_is_sequence(encoder->params.path))
        av_dict_set(&options, "update", "1", 0);  // A picture's name is not a pattern.
    const int error = avformat_write_header(muxer, &options);
    av_dict_free(&options);
    return check(encoder, error);
}

// A NULL frame flushes the codec.
static bool encode(io_encoder *encoder, const AVFrame *frame)
{
    AVCodecContext *codec = encoder->codec;
    AVPacket *packet = encoder->packet;
    TRY(check(encoder, avcodec_send_frame(codec, frame)));
    int error;
    while ((error = avcodec_receive_packet(codec, packet)) >= 0) {
        // Without a duration, the last frame would be shown for no time.
        packet->duration = encoder->last_duration;
        const int64_t time = av_rescale_q(packet->pts, codec->time_base, AV_TIME_BASE_Q);
        TRY(!encoder->tracks || io_tracks_advance(encoder->tracks, time));
        av_packet_rescale_ts(packet, codec->time_base, encoder->stream->time_base);
        TRY(check(encoder, av_interleaved_write_frame(encoder->muxer, packet)));
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF || check(encoder, error);
}

static void set_time(io_encoder *encoder, AVFrame *frame)
{
    const io_timing timing = encoder->params.timing;
    const AVRational time_base = encoder->codec->time_base;
    const int64_t pts = av_rescale_q(frame->pts - encoder->start, timing.time_base, time_base);
    // Muxers refuse a timestamp that repeats or goes back.
    frame->pts = encoder->last_pts = FFMAX(pts, encoder->last_pts + 1);
    // Only the last frame's counts. At a variable rate, a demuxer may say one tick.
    const int64_t duration = FFMAX(io_frame_duration(frame), io_frame_interval(timing));
    encoder->last_duration = FFMAX(av_rescale_q(duration, timing.time_base, time_base), 1);
    io_set_frame_duration(frame, encoder->last_duration);
}

static bool put_oriented(io_encoder *encoder, const AVFrame *frame)
{
    if (!encoder->stream) {
        encoder->start = encoder->params.original.lacks_start ? frame->pts : 0;
        TRY(open_codec(encoder, frame) && write_header(encoder, frame));
        io_codec_limit_memory(encoder->codec);
    }
    const AVCodecParameters *stored = encoder->stream->codecpar;
    if (frame->width != stored->width || frame->height != stored->height)
        return FAIL("%s: the input's orientation changes midway", encoder->params.name);
    AVFrame *converted = io_convert(&encoder->converter, frame, encoder->pixels);
    TRY(converted);

    set_time(encoder, converted);
    converted->pict_type = AV_PICTURE_TYPE_NONE;  // Or the input's key frames would be forced.
    converted->quality = encoder->codec->global_quality;
    av_frame_remove_side_data(converted, AV_FRAME_DATA_DISPLAYMATRIX);  // The stream has it.
    const bool encoded = encode(encoder, converted);
    av_frame_free(&converted);
    return encoded;
}

bool io_encoder_put(io_encoder *encoder, const AVFrame *frame)
{
    io_log_forget();
    // Only here do all players honour a stored orientation.
    if (io_is_quicktime_family(encoder->params.container))
        return put_oriented(encoder, frame);
    AVFrame *upright = io_turn_upright(frame);
    const bool put = upright && put_oriented(encoder, upright);
    av_frame_free(&upright);
    return put;
}

bool io_encoder_finish(io_encoder *encoder)
{
    io_log_forget();
    TRY(encode(encoder, NULL));
    const int64_t end = av_rescale_q(encoder->last_pts + encoder->last_duration,
                                     encoder->codec->time_base, AV_TIME_BASE_Q);
    TRY(!encoder->tracks || io_tracks_finish(encoder->tracks, end));
    TRY(check(encoder, av_write_trailer(encoder->muxer)));
    return check(encoder, avio_closep(&encoder->muxer->pb));
}
