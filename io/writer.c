#include "io/writer.h"

#include "io/channel.h"
#include "io/failure.h"
#include "io/frame.h"
#include "io/path.h"
#include "io/staging.h"

#include <libavutil/avstring.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct io_writer {
    const char *name;
    io_staging *staging;  // NULL for a pipe.
    const AVOutputFormat *container;
    const AVCodec *codec;
    io_encoder *encoder;
    bool is_picture, has_frame;
    io_channel channel;
    pthread_t thread;
    bool running;
    bool complete;  // Whether the thread encoded all that it was given.
};

static void *run(void *context)
{
    io_writer *writer = context;
    writer->complete = true;
    for (AVFrame *frame; writer->complete && (frame = io_channel_take(&writer->channel));) {
        writer->complete = io_encoder_put(writer->encoder, frame);
        av_frame_free(&frame);
    }
    io_channel_close(&writer->channel);
    return NULL;
}

static void stop(io_writer *writer)
{
    io_channel_close(&writer->channel);
    if (writer->running)
        pthread_join(writer->thread, NULL);
    writer->running = false;
}

static bool choose_format(const char *path, const AVCodec *asked, io_encoder_params *params)
{
    const AVOutputFormat *container = io_path_is_pipe(path)
                                          ? av_guess_format("yuv4mpegpipe", NULL, NULL)
                                          : av_guess_format(NULL, path, NULL);
    const AVCodec *usual = container ? io_codec_default(container, path) : NULL;
    if (!container || (!usual && !asked))
        return FAIL("%s: the extension names no video or picture format; try .mkv, .mp4 or .png",
                    params->name);

    // Other muxers refuse a wrong codec themselves. These would write an unreadable file.
    const bool one_codec = av_match_name(container->name, "image2,yuv4mpegpipe");
    if (asked && one_codec && (!usual || asked->id != usual->id))
        return FAIL("%s: this format cannot hold %s", params->name, asked->name);
    params->container = container;
    params->codec = asked ? asked : usual;
    return true;
}

bool io_writer_open(const char *path, const io_writer_params *params, io_writer **writer)
{
    io_writer *created = *writer = av_mallocz(sizeof *created);
    if (!created)
        return OUT_OF_MEMORY("an output");
    io_channel_init(&created->channel);
    const bool pipe = io_path_is_pipe(path);
    if (pipe && isatty(STDOUT_FILENO))
        return FAIL("standard output: is a terminal; pipe it or name a file");
    created->name = pipe ? "standard output" : path;

    io_encoder_params encoding = {.name = created->name,
                                  .path = path,
                                  .timing = params->timing,
                                  .original = params->original};
    TRY(choose_format(path, params->codec, &encoding));
    created->container = encoding.container;
    created->codec = encoding.codec;
    if (!pipe) {
        TRY(io_staging_open(path, params->replace, &created->staging));
        encoding.path = io_staging_path(created->staging);
    }
    // A name that exists is no pattern.
    if (params->is_one_file && io_path_is_sequence(encoding.path) &&
        mknod(encoding.path, S_IFREG | DEFFILEMODE, 0))
        return CANNOT_WRITE(path, strerror(errno));
    created->is_picture =
        !strcmp(encoding.container->name, "image2") && !io_path_is_sequence(encoding.path);
    TRY(io_encoder_open(&encoding, &created->encoder));
    created->running = !pthread_create(&created->thread, NULL, run, created);
    return created->running || OUT_OF_MEMORY("a thread");
}

void io_writer_close(io_writer **writer)
{
    io_writer *closing = *writer;
    if (!closing)
        return;
    stop(closing);
    io_channel_destroy(&closing->channel);
    io_encoder_close(&closing->encoder);
    io_staging_close(&closing->staging);
    av_freep(writer);
}

bool io_writer_is_picture(const io_writer *writer)
{
    return writer->is_picture;
}

enum AVPixelFormat io_writer_stored_format(const io_writer *writer, enum AVPixelFormat format,
                                           int width, int height)
{
    return io_codec_format(writer->codec, writer->container, format, width, height);
}

bool io_writer_put(io_writer *writer, const AVFrame *frame)
{
    if (writer->is_picture && writer->has_frame)
        return FAIL("%s: holds one picture, but the input has more; name a video, or a sequence "
                    "such as f%%04d.png",
                    writer->name);
    writer->has_frame = true;
    AVFrame *shared = io_frame_share(frame);
    return shared && io_channel_put(&writer->channel, shared);
}

bool io_writer_finish(io_writer *writer)
{
    stop(writer);
    return writer->complete && io_encoder_finish(writer->encoder);
}

bool io_writer_publish(io_writer *writer)
{
    return !writer->staging || io_staging_publish(writer->staging);
}
