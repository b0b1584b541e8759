#include "io/deinterlace.h"

#include "io/failure.h"
#include "io/filter.h"
#include "io/frame.h"
#include "io/log.h"

#include <libavutil/pixdesc.h>

bool io_is_interlaced(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
    return frame->interlaced_frame;
#endif
}

void io_mark_interlaced(AVFrame *frame, bool top_first)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags |= AV_FRAME_FLAG_INTERLACED | (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = 1;
    frame->top_field_first = top_first;
#endif
}

static int run(io_filter *filter, const AVFrame *before, const AVFrame *frame, const AVFrame *after,
               AVFrame *result)
{
    const char *format = av_get_pix_fmt_name(frame->format);
    int error = io_filter_open(filter,
                               "buffer=video_size=%dx%d:pix_fmt=%s:time_base=1,"
                               "bwdif=mode=send_frame:deint=all,format=%s,buffersink",
                               frame->width, frame->height, format, format);
    const AVFrame *const frames[] = {before, frame, after};
    for (size_t i = 0; error >= 0 && i < FF_ARRAY_ELEMS(frames); i++)
        error = frames[i] ? av_buffersrc_write_frame(filter->source, frames[i]) : 0;
    if (error >= 0)
        error = av_buffersrc_write_frame(filter->source, NULL);
    for (int i = 0; error >= 0 && i < (before ? 2 : 1); i++) {
        av_frame_unref(result);
        error = av_buffersink_get_frame(filter->sink, result);
    }
    return error;
}

AVFrame *io_deinterlace(const AVFrame *before, const AVFrame *frame, const AVFrame *after)
{
    io_log_forget();
    io_filter filter = {0};
    AVFrame *result = av_frame_alloc();
    const int error = result ? run(&filter, before, frame, after, result) : AVERROR(ENOMEM);
    io_filter_close(&filter);
    if (error < 0) {
        io_set_failure("cannot deinterlace: %s", io_log_reason(error));
        av_frame_free(&result);
        return NULL;
    }
    result->pts = frame->pts;
    result->color_range = frame->color_range;
    result->colorspace = frame->colorspace;
    io_set_frame_duration(result, io_frame_duration(frame));
    return result;
}
