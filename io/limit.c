#include "io/limit.h"

#include "io/failure.h"

#include <libavutil/avstring.h>

static _Thread_local unsigned refused_width, refused_height;

static bool note_if_too_large(unsigned width, unsigned height)
{
    if ((uint64_t)width * height <= IO_MAX_PIXELS)
        return false;
    refused_width = width;
    refused_height = height;
    return true;
}

int io_limit_find_stream_info(AVFormatContext *demuxer)
{
    const unsigned count = demuxer->nb_streams;
    for (unsigned i = 0; i < count; i++) {  // Raw video takes its memory before any decoder.
        const AVCodecParameters *declared = demuxer->streams[i]->codecpar;
        if (note_if_too_large((unsigned)declared->width, (unsigned)declared->height))
            return AVERROR(EINVAL);
    }
    AVDictionary **options = av_calloc(count + 1, sizeof(AVDictionary *));
    if (!options)
        return AVERROR(ENOMEM);
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", IO_MAX_PIXELS, 0);
    const int error = avformat_find_stream_info(demuxer, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    av_free(options);
    return error >= 0 && refused_width ? AVERROR(EINVAL) : error;
}

void io_limit_watch_log(const char *format, va_list arguments)
{
    if (!av_strstart(format, "Picture size %ux%u", NULL))
        return;
    va_list sides;
    va_copy(sides, arguments);
    const unsigned width = va_arg(sides, unsigned), height = va_arg(sides, unsigned);
    va_end(sides);
    note_if_too_large(width, height);
}

bool io_limit_check(const char *name)
{
    const unsigned width = refused_width;
    refused_width = 0;
    return !width || FAIL("%s: is %ux%u, which is over the limit of 2^27 pixels", name, width,
                          refused_height);
}
