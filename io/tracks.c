#include "io/tracks.h"

#include "io/chapters.h"
#include "io/codecs.h"
#include "io/demuxer.h"
#include "io/failure.h"
#include "io/timing.h"
#include "io/transcoder.h"

#include <libavutil/avstring.h>

#define PRIMING (AV_TIME_BASE / 20)  // Sound from before the start that its decoder may need.
#define DISORDER (2 * AV_TIME_BASE)  // How far a file's tracks may run ahead of each other.

typedef struct track {
    AVStream *to;               // NULL if it is left out.
    io_transcoder *transcoder;  // NULL if it is copied.
    io_clock clock;
    int64_t least_dts;
} track;

struct io_tracks {
    io_tracks_params params;
    io_demuxer demuxer;
    AVFormatContext *muxer;
    track *all;  // One for each stream that the input had when it was opened.
    unsigned count;
    AVPacket *packet;  // The next one, with the output's times in its stream's time base.
    bool has_packet, at_end;
};

static bool check(const io_tracks *tracks, int error)
{
    return error >= 0 || FAIL("%s: cannot write the sound, subtitles or chapters of %s: %s",
                              tracks->params.output, tracks->params.input, io_log_reason(error));
}

static int copy_description(const AVStream *from, AVStream *to)
{
    to->time_base = from->time_base;
    const int error = avcodec_parameters_copy(to->codecpar, from->codecpar);
    to->codecpar->codec_tag = 0;  // Each container has its own.
    return error;
}

// Some muxers list codecs that they refuse later.
static bool accepts_header(const AVOutputFormat *container, const AVStream *from)
{
    AVFormatContext *trial = NULL;
    TRY(avformat_alloc_output_context2(&trial, container, NULL, NULL) >= 0);
    AVStream *to = avformat_new_stream(trial, NULL);
    const bool accepted =
        to && copy_description(from, to) >= 0 &&
        (container->flags & AVFMT_NOFILE ||
         (avio_open_dyn_buf(&trial->pb) >= 0 && avformat_write_header(trial, NULL) >= 0));
    uint8_t *header = NULL;
    avio_close_dyn_buf(trial->pb, &header);
    av_free(header);
    avformat_free_context(trial);
    return accepted;
}

static bool can_hold(const AVOutputFormat *container, const AVStream *from)
{
    const enum AVCodecID codec = from->codecpar->codec_id;
    const int listed = avformat_query_codec(container, codec, FF_COMPLIANCE_NORMAL);
    // MPEG-TS has no list, and would store any other codec as data that nothing plays.
    const bool is_usual = av_match_name(avcodec_get_name(codec), "aac,ac3,eac3,mp2,mp3,opus");
    return (listed > 0 || (listed < 0 && is_usual)) && accepts_header(container, from);
}

static bool add_track(io_tracks *tracks, const AVStream *from, track *added)
{
    const bool is_sound = from->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    const char *output = tracks->params.output, *codec = avcodec_get_name(from->codecpar->codec_id);
    if (!can_hold(tracks->muxer->oformat, from)) {
        if (!is_sound || io_transcoder_open(from, tracks->muxer, &added->transcoder) < 0) {
            io_transcoder_close(&added->transcoder);
            io_warn("%s: cannot hold the input's %s %s, which is left out", output, codec,
                    is_sound ? "sound" : "subtitle track");
            return true;
        }
        io_warn("%s: cannot hold the input's %s sound, which becomes %s", output, codec,
                avcodec_get_name(tracks->muxer->oformat->audio_codec));
    }

    AVStream *to = added->to = avformat_new_stream(tracks->muxer, NULL);
    TRY(check(tracks, to ? 0 : AVERROR(ENOMEM)));
    added->least_dts = INT64_MIN;
    to->disposition = from->disposition;
    const char *const kept[] = {"language", "title"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kept); i++) {
        const AVDictionaryEntry *tag = av_dict_get(from->metadata, kept[i], NULL, 0);
        TRY(!tag || check(tracks, av_dict_set(&to->metadata, kept[i], tag->value, 0)));
    }
    return check(tracks, added->transcoder ? io_transcoder_describe(added->transcoder, to)
                                           : copy_description(from, to));
}

// An MPEG-TS file also lists tracks of which it has no packet.
static bool is_wanted(const AVCodecParameters *codec)
{
    return codec->codec_type == AVMEDIA_TYPE_SUBTITLE ||
           (codec->codec_type == AVMEDIA_TYPE_AUDIO && codec->sample_rate > 0);
}

// Such as the fonts of subtitles. Only Matroska holds them, and refuses one that has no name or
// type.
static bool add_attachment(const io_tracks *tracks, const AVStream *from)
{
    if (from->codecpar->codec_type != AVMEDIA_TYPE_ATTACHMENT ||
        !av_match_name(tracks->muxer->oformat->name, "matroska") ||
        !av_dict_get(from->metadata, "filename", NULL, 0) ||
        !av_dict_get(from->metadata, "mimetype", NULL, 0))
        return true;
    AVStream *to = avformat_new_stream(tracks->muxer, NULL);
    return check(tracks, to ? copy_description(from, to) : AVERROR(ENOMEM)) &&
           check(tracks, av_dict_copy(&to->metadata, from->metadata, 0));
}

// The output's length may be INT64_MAX.
static bool add_chapters(const io_tracks *tracks, int64_t length)
{
    const int64_t start =
        io_demuxer_origin(&tracks->demuxer, AV_TIME_BASE_Q) + tracks->params.start;
    const int64_t end = length == INT64_MAX ? length : start + length;
    return check(tracks, io_chapters_copy(tracks->demuxer.format, start, end, tracks->muxer));
}

bool io_tracks_open(const io_tracks_params *params, AVFormatContext *muxer, io_tracks **tracks)
{
    io_tracks *created = *tracks = av_mallocz(sizeof *created);
    if (!created)
        return OUT_OF_MEMORY("the sound");
    created->params = *params;
    created->muxer = muxer;
    TRY(io_demuxer_open(params->input, &created->demuxer));
    const AVFormatContext *input = created->demuxer.format;
    created->all = av_calloc(input->nb_streams, sizeof *created->all);
    created->packet = av_packet_alloc();
    if (!created->all || !created->packet)
        return OUT_OF_MEMORY("the sound");

    created->count = input->nb_streams;
    created->at_end = true;
    for (unsigned i = 0; i < created->count; i++) {
        AVStream *from = input->streams[i];
        TRY(!is_wanted(from->codecpar) || add_track(created, from, &created->all[i]));
        from->discard = created->all[i].to ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
        created->at_end &= !created->all[i].to;
    }
    for (unsigned i = 0; i < created->count; i++)  // Matroska numbers its tracks before these.
        TRY(add_attachment(created, input->streams[i]));
    // A part's end is known only later. Matroska and MP4 take chapters even then.
    TRY(params->lacks_end || add_chapters(created, INT64_MAX));
    // We give packets in order. The muxer would hold 10 s of frames back for a silent track.
    muxer->max_interleave_delta = AV_TIME_BASE / 5;
    io_log_forget();  // What the trials said is not the cause of a later failure.
    return check(created, av_dict_copy(&muxer->metadata, input->metadata, 0));
}

void io_tracks_close(io_tracks **tracks)
{
    io_tracks *closing = *tracks;
    if (!closing)
        return;
    for (unsigned i = 0; i < closing->count; i++)
        io_transcoder_close(&closing->all[i].transcoder);
    av_free(closing->all);
    av_packet_free(&closing->packet);
    io_demuxer_close(&closing->demuxer);
    av_freep(tracks);
}

static const AVStream *source_of(const io_tracks *tracks)
{
    return tracks->demuxer.format->streams[tracks->packet->stream_index];
}

static int64_t time_of(const io_tracks *tracks, int64_t pts)
{
    return av_rescale_q(pts, source_of(tracks)->time_base, AV_TIME_BASE_Q);
}

// Gives whether the packet still has a part in the output.
static bool move_to_output_time(io_tracks *tracks, track *of)
{
    AVPacket *packet = tracks->packet;
    const AVStream *from = source_of(tracks);
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts -= io_demuxer_origin(&tracks->demuxer, from->time_base);
    const bool is_sound = from->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    packet->pts =
        io_clock_follow(&of->clock, packet->pts, is_sound ? packet->duration : 0, from->time_base) -
        av_rescale_q(tracks->params.start, AV_TIME_BASE_Q, from->time_base);
    if (packet->pts >= 0)
        return true;
    if (!is_sound) {
        packet->duration += packet->pts;
        packet->pts = 0;
        return packet->duration > 0;
    }
    // Only an edit list can hide what comes before 0. Elsewhere it would delay the first frame.
    return time_of(tracks, packet->pts + packet->duration) > -PRIMING &&
           (!tracks->params.lacks_start || io_is_quicktime_family(tracks->muxer->oformat));
}

// Damage is left to the video's reader, which knows the frame, and whether it matters.
static void read_next(io_tracks *tracks)
{
    while (!tracks->has_packet && !tracks->at_end) {
        tracks->at_end = io_demuxer_read(&tracks->demuxer, tracks->packet) < 0;
        const unsigned index = (unsigned)tracks->packet->stream_index;
        tracks->has_packet = !tracks->at_end && index < tracks->count && tracks->all[index].to &&
                             move_to_output_time(tracks, &tracks->all[index]);
    }
}

static bool write_packet(io_tracks *tracks)
{
    AVPacket *packet = tracks->packet;
    track *of = &tracks->all[packet->stream_index];
    packet->dts = packet->pts;
    if (of->transcoder)
        return check(tracks, io_transcoder_write(of->transcoder, packet, tracks->muxer, of->to));
    av_packet_rescale_ts(packet, source_of(tracks)->time_base, of->to->time_base);
    packet->pts = packet->dts = FFMAX(packet->dts, of->least_dts);  // Or the muxer refuses it.
    of->least_dts = packet->dts + !(tracks->muxer->oformat->flags & AVFMT_TS_NONSTRICT);
    packet->stream_index = of->to->index;
    packet->pos = -1;
    return check(tracks, av_interleaved_write_frame(tracks->muxer, packet));
}

// Reads up to `horizon`, and writes what begins before `time`.
static bool copy(io_tracks *tracks, int64_t time, int64_t horizon)
{
    for (;; tracks->has_packet = false) {
        read_next(tracks);
        const int64_t begins = tracks->has_packet ? time_of(tracks, tracks->packet->pts) : horizon;
        if (begins >= horizon)
            return true;
        TRY(begins >= time || write_packet(tracks));
    }
}

bool io_tracks_advance(io_tracks *tracks, int64_t time)
{
    return copy(tracks, time, time);
}

bool io_tracks_finish(io_tracks *tracks, int64_t time)
{
    if (tracks->params.lacks_end)
        TRY(copy(tracks, time, time + DISORDER) && add_chapters(tracks, time));
    else
        TRY(copy(tracks, INT64_MAX, INT64_MAX));
    for (const track *each = tracks->all; each < tracks->all + tracks->count; each++)
        if (each->transcoder)
            TRY(check(tracks,
                      io_transcoder_write(each->transcoder, NULL, tracks->muxer, each->to)));
    return true;
}
