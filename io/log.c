#include "io/log.h"

#include "io/limit.h"

#include <libavcodec/avcodec.h>

#include <stdio.h>
#include <string.h>

static _Thread_local char complaint[256];

static void note_complaint(const void *context)
{
    if (!context)
        return;
    const AVClass *kind = *(const AVClass *const *)context;
    const AVCodecContext *codec = context;
    const AVFormatContext *demuxer = context;
    if (kind == avcodec_get_class() && codec->opaque)
        ((io_complaints *)codec->opaque)->any = true;
    if (kind != avformat_get_class() || !demuxer->opaque || !demuxer->pb)
        return;
    io_complaints *complaints = demuxer->opaque;
    complaints->at_end |= demuxer->pb->eof_reached;
    if (!complaints->offset)
        complaints->offset = avio_tell(demuxer->pb);
}

static void receive(void *context, int level, const char *format, va_list arguments)
{
    if (level > AV_LOG_ERROR)
        return;
    note_complaint(context);
    io_limit_watch_log(format, arguments);
    if (!complaint[0]) {
        vsnprintf(complaint, sizeof complaint, format, arguments);
        complaint[strcspn(complaint, "\n")] = '\0';
    }
}

void io_log_capture(void)
{
    av_log_set_callback(receive);
    // This encoder prints by itself, and has no option against it.
    setenv("SVT_LOG", "0", 0);
}

const char *io_log_reason(int error)
{
    const bool vague = error == AVERROR(EINVAL) || error == AVERROR_EXTERNAL ||
                       error == AVERROR_INVALIDDATA || error == AVERROR_PATCHWELCOME ||
                       error == AVERROR_EXPERIMENTAL || error == -1;
    if (!vague || !complaint[0])
        av_strerror(error, complaint, sizeof complaint);
    return complaint;
}

void io_log_forget(void)
{
    complaint[0] = '\0';
}
