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
    int64_t reach, packets;
    int64_t least_pts, latest_pts;  // That a packet may have, and that one has had.
    io_entry key;                   // The latest. Its frame number may still grow.
} scan;

static void accept_key(scan *s)
{
    if (s->key.frame <= s->reach)
        s->index->entry = s->key;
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
        TRY(packet->pts > s->latest_pts);
        accept_key(s);
        s->least_pts = s->key.pts;
        s->key = (io_entry){s->packets - 1, s->index->frames, packet->pts};
    }
    s->key.frame += packet->pts < s->key.pts;
    s->latest_pts = FFMAX(s->latest_pts, packet->pts);
    s->index->frames++;
    return true;
}

static bool count_packets(io_demuxer *demuxer, AVPacket *packet, int64_t reach, io_index *index)
{
    *index = (io_index){.is_intra = io_demuxer_is_intra(demuxer)};
    TRY(index->is_intra || has_a_packet_a_frame(demuxer->video->codecpar));
    scan s = {index, reach};
    while (index->frames <= reach + MOST_REORDERED) {
        const int error = io_demuxer_read_video(demuxer, packet);
        if (error == AVERROR_EOF)
            break;
        TRY(error >= 0 && count_packet(&s, packet));
    }
    accept_key(&s);
    return index->frames > 0;
}

bool io_index_scan(const char *path, int64_t reach, io_index *index)
{
    TRY(io_path_can_be_reread(path));
    io_cause ignored;  // Decoding will meet it again.
    io_divert_failure(&ignored);
    io_demuxer demuxer;
    AVPacket *packet = av_packet_alloc();
    const bool counted =
        io_demuxer_open(path, &demuxer) && packet && count_packets(&demuxer, packet, reach, index);
    av_packet_free(&packet);
    io_demuxer_close(&demuxer);
    io_divert_failure(NULL);
    return counted;
}
