#include "io/decoder.h"

#include "io/deinterlace.h"
#include "io/demuxer.h"
#include "io/exif.h"
#include "io/failure.h"
#include "io/limit.h"
#include "io/orientation.h"
#include "io/path.h"
#include "io/side_data.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>

#include <string.h>

// Frames that are decoded ahead of the one sought, to see that the entry was a true one.
#define TRIAL_FRAMES 16

struct io_decoder {
    const char *path;
    io_demuxer demuxer;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    io_timing timing;
    io_clock clock;
    int64_t position;      // The number of the next frame.
    int64_t least_pts;     // Packets before it need frames from before the entry.
    int64_t packets_end;   // The offset in the file after the latest packet.
    bool seen_key_packet;  // A recording may begin between key frames, which is no damage.
    io_complaints doubts;  // About the packets, since the last frame.
    bool has_warned;
    int exif_orientation;  // Of the latest packet.
};

static bool cannot_read(const io_decoder *decoder, int error)
{
    return io_demuxer_fail(&decoder->demuxer, error, decoder->position);
}

static bool open_codec(io_decoder *decoder)
{
    const AVStream *stream = decoder->demuxer.video;
    const AVCodec *codec = avcodec_find_decoder(stream->codecpar->codec_id);
    decoder->codec = avcodec_alloc_context3(codec);
    decoder->packet = av_packet_alloc();
    decoder->frame = av_frame_alloc();
    if (!decoder->codec || !decoder->packet || !decoder->frame)
        return cannot_read(decoder, AVERROR(ENOMEM));
    int error = avcodec_parameters_to_context(decoder->codec, stream->codecpar);
    decoder->codec->pkt_timebase = stream->time_base;
    decoder->codec->max_pixels = IO_MAX_PIXELS;
    // By default a decoder paints over what is missing, and we would pass that off as detail.
    // But TIFF's would then refuse any tag that it does not know.
    // It gets one thread, because with more the signs of damage can get lost.
    if (codec->id != AV_CODEC_ID_TIFF)
        decoder->codec->err_recognition |= AV_EF_EXPLODE;
    if (error >= 0)
        error = avcodec_open2(decoder->codec, codec, NULL);
    decoder->codec->opaque = &decoder->doubts;
    return error >= 0 || cannot_read(decoder, error);
}

static io_timing find_timing(AVFormatContext *format, AVStream *stream)
{
    io_timing timing = {stream->time_base, av_guess_frame_rate(format, stream, NULL),
                        stream->nb_frames};
    if (timing.frame_rate.num <= 0 || timing.frame_rate.den <= 0)
        timing.frame_rate = IO_PICTURE_RATE;
    if (timing.expected_frames <= 0 && format->duration > 0)
        timing.expected_frames =
            av_rescale_q(format->duration, AV_TIME_BASE_Q, av_inv_q(timing.frame_rate));
    return timing;
}

static bool start(io_decoder *decoder, const char *path)
{
    *decoder = (io_decoder){.path = path, .least_pts = INT64_MIN};
    TRY(io_demuxer_open(path, &decoder->demuxer) && open_codec(decoder));
    decoder->timing = find_timing(decoder->demuxer.format, decoder->demuxer.video);
    return true;
}

static void stop(io_decoder *decoder)
{
    av_frame_free(&decoder->frame);
    av_packet_free(&decoder->packet);
    avcodec_free_context(&decoder->codec);
    io_demuxer_close(&decoder->demuxer);
}

bool io_decoder_open(const char *path, io_decoder **decoder)
{
    *decoder = av_mallocz(sizeof **decoder);
    return *decoder ? start(*decoder, path) : OUT_OF_MEMORY("an input");
}

void io_decoder_close(io_decoder **decoder)
{
    if (*decoder)
        stop(*decoder);
    av_freep(decoder);
}

io_timing io_decoder_timing(const io_decoder *decoder)
{
    return decoder->timing;
}

int64_t io_decoder_position(const io_decoder *decoder)
{
    return decoder->position;
}

bool io_decoder_is_picture(const io_decoder *decoder)
{
    const char *format = decoder->demuxer.format->iformat->name;
    return !io_path_is_sequence(decoder->path) &&
           (av_match_name(format, "image2,gif,apng,ico") || strstr(format, "_pipe") ||
            av_match_ext(decoder->path, "avif"));  // Which the MP4 demuxer reads.
}

// This demuxer drops a partial frame without a word.
static bool y4m_ended_early(const io_decoder *decoder)
{
    const AVFormatContext *format = decoder->demuxer.format;
    return !strcmp(format->iformat->name, "yuv4mpegpipe") &&
           avio_tell(format->pb) > decoder->packets_end;
}

// Gives the codec the next packet, or tells it that there is none.
static int feed_codec(io_decoder *decoder)
{
    AVPacket *packet = decoder->packet;
    int error = io_demuxer_read_video(&decoder->demuxer, packet);
    if (error == AVERROR_EOF)
        return y4m_ended_early(decoder) ? AVERROR_INVALIDDATA
                                        : avcodec_send_packet(decoder->codec, NULL);
    if (error < 0)
        return error;

    decoder->packets_end = packet->pos + packet->size;
    decoder->seen_key_packet |= packet->flags & AV_PKT_FLAG_KEY;
    decoder->doubts.any |= packet->flags & AV_PKT_FLAG_CORRUPT;
    // An empty one says "repeat the last frame", but to a codec it would mean the end.
    if (!packet->size || packet->pts < decoder->least_pts)
        return 0;
    decoder->exif_orientation = io_exif_orientation(decoder->codec->codec_id, packet);
    error = avcodec_send_packet(decoder->codec, packet);
    if (decoder->seen_key_packet)
        return error;
    decoder->doubts.any = false;
    return error == AVERROR_INVALIDDATA ? 0 : error;
}

static int decode(io_decoder *decoder)
{
    int error;
    while ((error = avcodec_receive_frame(decoder->codec, decoder->frame)) == AVERROR(EAGAIN))
        if ((error = feed_codec(decoder)) < 0)
            return error == AVERROR_EOF ? AVERROR_INVALIDDATA : error;
    // FFV1 only complains of a wrong checksum, and paints the slice over.
    const bool concealed = decoder->frame->decode_error_flags ||
                           (decoder->doubts.any && decoder->codec->codec_id == AV_CODEC_ID_FFV1);
    return error >= 0 && concealed ? AVERROR_INVALIDDATA : error;
}

// Codecs also complain of harmless things, and those of pictures mostly of their tags.
static void report_doubts(io_decoder *decoder)
{
    if (decoder->doubts.any && decoder->position && !decoder->has_warned) {
        io_warn("%s: may be damaged from frame %" PRId64 " on", decoder->demuxer.name,
                decoder->position);
        decoder->has_warned = true;
    }
    decoder->doubts.any = false;
}

static void report_gap(const io_decoder *decoder)
{
    if (io_path_count(decoder->path) > decoder->position)
        io_warn("%s: frame %" PRId64 " is missing, so the pictures after it are left out",
                decoder->path, decoder->position);
}

static bool set_tags(io_decoder *decoder, AVFrame *frame)
{
    const io_demuxer *demuxer = &decoder->demuxer;
    const io_timing *timing = &decoder->timing;
    int64_t pts = frame->best_effort_timestamp;
    if (pts != AV_NOPTS_VALUE)
        pts -= io_demuxer_origin(demuxer, timing->time_base);
    frame->pts =
        io_clock_follow(&decoder->clock, pts, io_frame_interval(*timing), timing->time_base);

    frame->sample_aspect_ratio =
        av_guess_sample_aspect_ratio(demuxer->format, demuxer->video, frame);
    // Codecs that predict frames mark each one. Some of the others leave that to the container.
    const enum AVFieldOrder fields = demuxer->video->codecpar->field_order;
    if (fields > AV_FIELD_PROGRESSIVE && !io_is_interlaced(frame) && io_demuxer_is_intra(demuxer))
        io_mark_interlaced(frame, fields == AV_FIELD_TT || fields == AV_FIELD_TB);
    TRY(io_orientation_from_exif(decoder->exif_orientation, frame));
    return io_side_data_from_stream(demuxer->video, frame);
}

bool io_decoder_next(io_decoder *decoder, AVFrame **frame)
{
    *frame = NULL;
    const int error = decode(decoder);
    if (error < 0 && (error != AVERROR_EOF || !decoder->position))
        return cannot_read(decoder, error);
    const bool is_sequence = io_path_is_sequence(decoder->path);
    if (is_sequence && error == AVERROR_EOF)
        report_gap(decoder);
    if (!is_sequence && !io_decoder_is_picture(decoder))
        report_doubts(decoder);
    if (error == AVERROR_EOF)
        return true;
    TRY(set_tags(decoder, decoder->frame));
    decoder->position++;
    *frame = decoder->frame;
    return true;
}

// Gives false, but is no failure, if the frames from the entry on may not be the true ones.
static bool enter(io_decoder *decoder, io_entry entry, bool is_intra, int64_t frame)
{
    for (int64_t packet = 0; packet < entry.packet; packet++)
        TRY(io_demuxer_read_video(&decoder->demuxer, decoder->packet) >= 0);
    decoder->least_pts = entry.pts;
    decoder->seen_key_packet = true;
    bool has_begun = false;
    for (decoder->position = entry.frame; decoder->position < frame; decoder->position++) {
        decoder->doubts.any = false;
        if (decode(decoder) < 0) {
            TRY(is_intra && !has_begun);  // FFmpeg calls every packet of FFV1 a key.
            continue;
        }
        TRY(has_begun || is_intra ||
            (decoder->frame->pts == entry.pts && decoder->frame->pict_type == AV_PICTURE_TYPE_I));
        has_begun = true;
    }
    decoder->least_pts = INT64_MIN;
    decoder->doubts.any = false;
    return has_begun;
}

bool io_decoder_seek(io_decoder *decoder, const io_index *index, int64_t frame)
{
    const io_entry *entry = io_index_entry(index, frame - TRIAL_FRAMES);
    if (entry && entry->frame > 0 &&
        !enter(decoder, *entry, index->is_intra, FFMIN(frame, entry->frame + TRIAL_FRAMES))) {
        stop(decoder);
        TRY(start(decoder, decoder->path));
    }
    for (AVFrame *passed = decoder->frame; passed && decoder->position < frame;)
        TRY(io_decoder_next(decoder, &passed));
    return true;
}
