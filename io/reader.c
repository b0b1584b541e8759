#include "io/reader.h"

#include "io/channel.h"
#include "io/convert.h"
#include "io/decoder.h"
#include "io/failure.h"
#include "io/orientation.h"
#include "io/picture.h"

struct io_reader {
    const char *path;
    bool as_pictures;
    io_decoder *decoder;
    io_converter converter;
    int width, height;  // These and `pixels` are fixed by the first frame.
    io_pixels pixels;
    io_channel channel;
    pthread_t thread;
    bool running;
    bool complete;  // Set before the channel closes.
};

static bool check_like_first(const io_reader *reader, const AVFrame *frame, int64_t index)
{
    if (frame->width != reader->width || frame->height != reader->height)
        return FAIL("%s: the size changes from %dx%d to %dx%d at frame %" PRId64, reader->path,
                    reader->width, reader->height, frame->width, frame->height, index);
    const io_picture_kind first = io_picture_kind_of(reader->pixels.format);
    const io_picture_kind kind = io_picture_kind_of(frame->format);
    if (reader->as_pictures && kind.depth != first.depth)
        return FAIL("%s: changes from %s to %s at frame %" PRId64, reader->path,
                    fov_depth_name(first.depth), fov_depth_name(kind.depth), index);
    if (kind.colours > first.colours)
        return FAIL("%s: changes from grey to colour at frame %" PRId64, reader->path, index);
    return true;
}

static enum AVPixelFormat choose_format(const io_reader *reader, const AVFrame *frame)
{
    const enum AVPixelFormat working = io_working_format(frame);
    if (!reader->as_pictures)
        return working;
    io_picture_kind kind = io_picture_kind_of(frame->format);
    kind.alpha = io_picture_kind_of(working).alpha;  // That has looked into a palette.
    return io_picture_format(kind);
}

static AVFrame *prepare_frame(io_reader *reader, const AVFrame *decoded)
{
    AVFrame *converted = io_convert(&reader->converter, decoded, reader->pixels);
    if (!converted || !reader->as_pictures)
        return converted;
    AVFrame *upright = io_turn_upright(converted);
    av_frame_free(&converted);
    return upright;
}

static bool read_all(io_reader *reader)
{
    for (int64_t index = 0;; index++) {
        AVFrame *decoded;
        TRY(io_decoder_next(reader->decoder, &decoded));
        if (!decoded)
            return true;
        if (index == 0) {
            reader->width = decoded->width;
            reader->height = decoded->height;
            reader->pixels = io_pixels_for(decoded, choose_format(reader, decoded));
        }
        TRY(check_like_first(reader, decoded, index));
        AVFrame *frame = prepare_frame(reader, decoded);
        TRY(frame && io_channel_put(&reader->channel, frame));
    }
}

static void *run(void *context)
{
    io_reader *reader = context;
    reader->complete = read_all(reader);
    io_channel_close(&reader->channel);
    return NULL;
}

static bool open_reader(const char *path, bool as_pictures, io_reader **reader)
{
    io_reader *created = *reader = av_mallocz(sizeof *created);
    if (!created)
        return FAIL("out of memory for an input");
    created->path = path;
    created->as_pictures = as_pictures;
    io_channel_init(&created->channel);
    TRY(io_decoder_open(path, &created->decoder));
    created->running = !pthread_create(&created->thread, NULL, run, created);
    return created->running || FAIL("out of memory for a thread");
}

bool io_reader_open(const char *path, io_reader **reader)
{
    return open_reader(path, false, reader);
}

bool io_reader_open_pictures(const char *path, io_reader **reader)
{
    return open_reader(path, true, reader);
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
    io_decoder_close(&closing->decoder);
    av_freep(reader);
}

io_timing io_reader_timing(const io_reader *reader)
{
    return io_decoder_timing(reader->decoder);
}

bool io_reader_is_picture(const io_reader *reader)
{
    return io_decoder_is_picture(reader->decoder);
}

bool io_reader_next(io_reader *reader, AVFrame **frame)
{
    *frame = io_channel_take(&reader->channel);
    return *frame || reader->complete;
}
