#include "io/log.h"

#include "io/limit.h"

#include <stdio.h>
#include <string.h>

static _Thread_local char complaint[256];

static void note_early_end(const void *context)
{
    if (!context || *(const AVClass *const *)context != avformat_get_class())
        return;
    const AVFormatContext *demuxer = context;
    if (demuxer->opaque && demuxer->pb && demuxer->pb->eof_reached)
        *(bool *)demuxer->opaque = true;
}

static void receive(void *context, int level, const char *format, va_list arguments)
{
    if (level > AV_LOG_ERROR)
        return;
    note_early_end(context);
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

void io_log_watch_end(AVFormatContext *demuxer, bool *cut_short)
{
    demuxer->opaque = cut_short;
}
