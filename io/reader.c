#include "io/reader.h"

#include "io/channel.h"
#include "io/convert.h"
#include "io/decoder.h"
#include "io/failure.h"

struct io_reader {
    const char *path;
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
    if (reader->pixels.format == AV_PIX_FMT_GRAY8 && io_colour_model_of(frame->format) != IO_GREY)
        return FAIL("%s: changes from grey to colour at frame %" PRId64, reader->path, index);
    return true;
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
            reader->pixels = io_pixels_for(decoded, io_working_format(decoded));
        }
        TRY(check_like_first(reader, decoded, index));
        AVFrame *frame = io_convert(&reader->converter, decoded, reader->pixels);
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

bool io_reader_open(const char *path, io_reader **reader)
{
    io_reader *created = *reader = av_mallocz(sizeof *created);
    if (!created)
        return FAIL("out of memory for an input");
    created->path = path;
    io_channel_init(&created->channel);
    TRY(io_decoder_open(path, &created->decoder));
    created->running = !pthread_create(&created->thread, NULL, run, created);
    return created->running || FAIL("out of memory for a thread");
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

bool io_reader_next(io_reader *reader, AVFrame **frame)
{
    *frame = io_channel_take(&reader->channel);
    return *frame || reader->complete;
}
