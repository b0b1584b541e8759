#include "cli/detect/inputs.h"

#include "cli/library.h"
#include "io/decoder.h"
#include "io/feed.h"
#include "io/path.h"

#include <libavformat/avformat.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool has_second_frame(io_decoder *decoder)
{
    AVFrame *frame;
    TRY(io_decoder_next(decoder, &frame));
    return io_decoder_next(decoder, &frame) && frame;
}

bool detect_is_video(const char *path)
{
    if (io_path_is_pipe(path) || io_path_is_sequence(path))
        return true;
    if (io_has_picture_extension(path) && !av_match_ext(path, "gif"))
        return false;
    struct stat file;
    if (stat(path, &file))
        return false;
    if (!S_ISREG(file.st_mode))  // A named pipe can be read only once.
        return true;

    io_cause reported_later;
    io_divert_failure(&reported_later);
    io_decoder *decoder;
    const bool moves = io_decoder_open(path, &decoder) &&
                       (!io_decoder_is_picture(decoder) || has_second_frame(decoder));
    io_decoder_close(&decoder);
    io_divert_failure(NULL);
    return moves;
}

bool detect_has_video(const io_sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].is_video)
            return true;
    return false;
}

const char *detect_input_name(const io_source *source)
{
    return io_path_is_pipe(source->path) ? "stdin" : io_path_base_name(source->path);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(detect_input_name(a), detect_input_name(b));
}

bool detect_find_shared_name(const io_sources *sources, const char **name)
{
    io_source *sorted = av_memdup(sources->items, sources->count * sizeof *sorted);
    if (!sorted)
        return OUT_OF_MEMORY("a list of files");
    qsort(sorted, sources->count, sizeof *sorted, by_name);
    *name = NULL;
    for (size_t i = 1; i < sources->count && !*name; i++)
        if (!by_name(&sorted[i - 1], &sorted[i]))
            *name = detect_input_name(&sorted[i]);
    av_free(sorted);
    return true;
}

// The mask takes the start of each of the frame's rows.
static bool upload_mask(AVFrame *frame, fov_queue *queue, fov_device *device, fov_image *mask)
{
    if (av_frame_make_writable(frame) < 0)
        return OUT_OF_MEMORY("a frame");
    for (int64_t y = 0; y < frame->height; y++) {
        uint8_t *row = frame->data[0] + y * frame->linesize[0];
        for (int x = 0; x < frame->width; x++)
            row[x] = row[3 * x] | row[3 * x + 1] | row[3 * x + 2];
    }
    const fov_image host =
        fov_image_wrap(frame->data[0], frame->width, frame->height, 1, FOV_U8, frame->linesize[0]);
    TRY(succeeded(fov_image_create(device, host.width, host.height, 1, FOV_U8, mask)));
    return succeeded(fov_copy(queue, &host, mask));
}

bool detect_load_mask(const char *path, fov_queue *queue, fov_device *device, fov_image *mask)
{
    const io_sources one = {&(io_source){(char *)path}, 1};
    io_feed *feed;
    AVFrame *frame = NULL;
    const bool loaded = io_feed_open(&one, &feed) && io_feed_next(feed, &frame) &&
                        upload_mask(frame, queue, device, mask);
    av_frame_free(&frame);
    io_feed_close(&feed);
    return loaded;
}
