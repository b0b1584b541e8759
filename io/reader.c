#include "io/reader.h"

#include "io/channel.h"
#include "io/clip.h"
#include "io/convert.h"
#include "io/crop.h"
#include "io/deinterlace.h"
#include "io/failure.h"
#include "io/picture.h"

#include <stdatomic.h>

struct io_reader {
    io_reader_params params;
    io_clip clip;
    bool is_picture;
    io_converter converter;
    int width, height;  // These and `pixels` are fixed by the first frame.
    io_pixels pixels;
    AVFrame *before, *current, *after;  // Whole, in the working format.
    atomic_bool has_deinterlaced;
    io_channel channel;
    pthread_t thread;
    bool running;
    bool complete;  // Set before the channel closes.
};

static bool check_like_first(const io_reader *reader, const AVFrame *frame)
{
    const char *path = reader->clip.path;
    const int64_t index = reader->clip.position - 1;
    if (frame->width != reader->width || frame->height != reader->height)
        return FAIL("%s: the size changes from %dx%d to %dx%d at frame %" PRId64, path,
                    reader->width, reader->height, frame->width, frame->height, index);
    const io_picture_kind first = io_picture_kind_of(reader->pixels.format);
    const io_picture_kind kind = io_picture_kind_of(frame->format);
    if (reader->params.as_pictures ? kind.depth != first.depth
                                   : first.depth == FOV_U8 && kind.depth != FOV_U8)
        return FAIL("%s: changes from %s to %s at frame %" PRId64, path,
                    fov_depth_name(first.depth), fov_depth_name(kind.depth), index);
    if (kind.colours > first.colours)
        return FAIL("%s: changes from grey to colour at frame %" PRId64, path, index);
    return true;
}

static enum AVPixelFormat choose_format(const io_reader *reader, const AVFrame *frame)
{
    const enum AVPixelFormat working = io_working_format(frame);
    if (!reader->params.as_pictures)
        return working;
    io_picture_kind kind = io_picture_kind_of(frame->format);
    kind.alpha = io_picture_kind_of(working).alpha;  // That has looked into a palette.
    return io_picture_format(kind);
}

// NULL at the end.
static bool read_frame(io_reader *reader, AVFrame **frame)
{
    AVFrame *decoded;
    TRY(io_clip_next(&reader->clip, &decoded));
    if (!decoded)
        return true;
    if (!reader->width) {
        reader->width = decoded->width;
        reader->height = decoded->height;
        reader->pixels = io_pixels_for(decoded, choose_format(reader, decoded));
    }
    TRY(check_like_first(reader, decoded));
    *frame = io_convert(&reader->converter, decoded, reader->pixels);
    return *frame;
}

// Frees the frame in `frame`, and puts this one there.
static void replace(AVFrame **frame, AVFrame *with)
{
    av_frame_free(frame);
    *frame = with;
}

static bool send_current(io_reader *reader)
{
    const io_reader_params *params = &reader->params;
    const bool has_fields = params->deinterlace && io_is_interlaced(reader->current);
    if (has_fields) {
        TRY(read_frame(reader, &reader->after));
        reader->has_deinterlaced = true;
    }
    AVFrame *frame = has_fields ? io_deinterlace(reader->before, reader->current, reader->after)
                                : io_frame_share(reader->current);
    if (frame && params->crop.width)
        replace(&frame, io_crop(frame, params->crop, reader->clip.path));
    if (frame && params->as_pictures)
        replace(&frame, io_turn_upright(frame));
    return frame && io_channel_put(&reader->channel, frame);
}

static bool read_all(io_reader *reader)
{
    const int64_t start = reader->params.start, stop = reader->params.stop;
    if (start > 0)
        TRY(io_clip_seek(&reader->clip, reader->params.index, start - 1) &&
            read_frame(reader, &reader->before));
    for (int64_t index = start; !stop || index < stop; index++) {
        FFSWAP(AVFrame *, reader->current, reader->after);
        TRY(reader->current || read_frame(reader, &reader->current));
        if (!reader->current)
            break;
        TRY(send_current(reader));
        av_frame_free(&reader->before);
        FFSWAP(AVFrame *, reader->before, reader->current);
    }
    return true;
}

static void *run(void *context)
{
    io_reader *reader = context;
    reader->complete = read_all(reader);
    av_frame_free(&reader->before);
    av_frame_free(&reader->current);
    av_frame_free(&reader->after);
    io_channel_close(&reader->channel);
    return NULL;
}

bool io_reader_open(const char *path, const io_reader_params *params, io_reader **reader)
{
    io_reader *created = *reader = av_mallocz(sizeof *created);
    if (!created)
        return OUT_OF_MEMORY("an input");
    created->params = *params;
    io_channel_init(&created->channel);
    TRY(io_clip_open(path, params->pictures, &created->clip));
    created->is_picture = !params->pictures && io_decoder_is_picture(created->clip.decoder);
    created->running = !pthread_create(&created->thread, NULL, run, created);
    return created->running || OUT_OF_MEMORY("a thread");
}

void io_reader_close(io_reader **reader)
{
    io_reader *closing = *reader;
    if (!closing)
        return;
    io_channel_close(&closing->channel);
    if (closing->running)
        pthread_join(closing->thread, NULL);
    io_channel_destroy(&closing->channel);
    io_converter_release(&closing->converter);
    io_clip_close(&closing->clip);
    av_freep(reader);
}

io_timing io_reader_timing(const io_reader *reader)
{
    return reader->clip.timing;
}

bool io_reader_is_picture(const io_reader *reader)
{
    return reader->is_picture;
}

bool io_reader_has_deinterlaced(const io_reader *reader)
{
    return reader->has_deinterlaced;
}

bool io_reader_next(io_reader *reader, AVFrame **frame)
{
    *frame = io_channel_take(&reader->channel);
    return *frame || reader->complete;
}

int64_t io_reader_frames_seen(const io_reader *reader)
{
    return reader->clip.position;
}
