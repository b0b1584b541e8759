#include "io/index.h"

#include "io/demuxer.h"
#include "io/failure.h"
#include "io/path.h"

#include <libavutil/avstring.h>

#define MOST_REORDERED 64  // Packets that follow a key frame's, but are shown before it.

// Other codecs have packets that show nothing, and these may have a packet for each field.
static bool has_a_packet_a_frame(const AVCodecParameters *video)
{
    const char *name = avcodec_get_name(video->codec_id);
    return av_match_name(name, "av1,ffv1,mpeg1video,mpeg2video,vp9") ||
           (av_match_name(name, "h264,hevc") && video->field_order <= AV_FIELD_PROGRESSIVE);
}

typedef struct scan {
    io_index *index;
    int64_t packets;
    int64_t least_pts, latest_pts;  // That a packet may have, and that one has had.
    io_entry key;                   // The latest. Its frame number may still grow.
} scan;

static bool accept_key(scan *s)
{
    return av_dynarray2_add((void **)&s->index->entries, &s->index->entry_count, sizeof s->key,
                            (const uint8_t *)&s->key);
}

static bool count_packet(scan *s, const AVPacket *packet)
{
    const bool is_key = packet->flags & AV_PKT_FLAG_KEY;
    TRY(packet->pts != AV_NOPTS_VALUE && packet->size && !(packet->flags & AV_PKT_FLAG_CORRUPT));
    if (s->packets++ == 0) {
        TRY(is_key);
        s->key.pts = s->least_pts = s->latest_pts = packet->pts;
    }
    if (packet->flags & AV_PKT_FLAG_DISCARD)  // Cut by an edit list.
        return true;
    TRY(packet->pts >= s->least_pts);
    if (is_key && s->packets > 1) {
        TRY(packet->pts > s->latest_pts && accept_key(s));
        s->least_pts = s->key.pts;
        s->key = (io_entry){s->packets - 1, s->index->frames, packet->pts};
    }
    s->key.frame += packet->pts < s->key.pts;
    s->latest_pts = FFMAX(s->latest_pts, packet->pts);
    s->index->frames++;
    return true;
}

static void count_packets(io_demuxer *demuxer, AVPacket *packet, int64_t reach, io_index *index)
{
    index->is_intra = io_demuxer_is_intra(demuxer);
    if (!index->is_intra && !has_a_packet_a_frame(demuxer->video->codecpar))
        return;
    scan s = {index};
    int error = 0;
    while (error >= 0 && index->frames <= reach + MOST_REORDERED) {
        error = io_demuxer_read_video(demuxer, packet);
        if (error >= 0 && !count_packet(&s, packet))
            error = AVERROR_INVALIDDATA;
    }
    index->is_whole = error == AVERROR_EOF && index->frames > 0;
    accept_key(&s);
}

void io_index_scan(const char *path, int64_t reach, io_index *index)
{
    *index = (io_index){0};
    if (!io_path_can_be_reread(path))
        return;
    io_cause ignored;  // Decoding will meet it again.
    io_divert_failure(&ignored);
    io_demuxer demuxer;
    AVPacket *packet = av_packet_alloc();
    if (io_demuxer_open(path, &demuxer) && packet)
        count_packets(&demuxer, packet, reach, index);
    av_packet_free(&packet);
    io_demuxer_close(&demuxer);
    io_divert_failure(NULL);
}

void io_index_release(io_index *index)
{
    av_free(index->entries);
    *index = (io_index){0};
}

const io_entry *io_index_entry(const io_index *index, int64_t frame)
{
    if (!index->is_whole && index->frames <= frame + MOST_REORDERED)
        return NULL;
    for (int i = index->entry_count; i--;)
        if (index->entries[i].frame <= frame)
            return &index->entries[i];
    return NULL;
}
