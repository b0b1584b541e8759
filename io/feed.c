#include "io/feed.h"

#include "io/channel.h"
#include "io/convert.h"
#include "io/decoder.h"
#include "io/failure.h"
#include "io/orientation.h"
#include "io/path.h"

#include <stdatomic.h>

enum {
    MAX_LANES = 8
};

// A thread that takes every lane_count'th file. It sends each file's frames, and then one without
// pixels, which holds the cause if the file failed. Every frame's opaque_ref is its file's timing.
typedef struct lane {
    io_feed *feed;
    size_t first;
    io_channel channel;
    pthread_t thread;
    io_converter converter;
    int width, height;  // That the converter is made for.
    io_cause cause;
} lane;

struct io_feed {
    const io_sources *sources;
    atomic_size_t current;
    bool at_end;  // Of the current file.
    io_timing timing;
    size_t lane_count, running;
    lane lanes[MAX_LANES];
};

static bool send_frame(lane *self, const AVFrame *decoded, io_timing timing, bool is_footage)
{
    if (decoded->width != self->width || decoded->height != self->height ||
        is_footage != self->converter.is_quick)
        io_converter_release(&self->converter);
    self->converter.is_quick = is_footage;  // Otherwise it would take longer than the detector.
    self->width = decoded->width;
    self->height = decoded->height;
    AVFrame *rgb = io_convert(&self->converter, decoded, io_pixels_for(decoded, AV_PIX_FMT_RGB24));
    AVFrame *upright = rgb ? io_turn_upright(rgb) : NULL;
    av_frame_free(&rgb);
    TRY(upright);
    av_buffer_unref(&upright->opaque_ref);
    upright->opaque_ref = av_buffer_alloc(sizeof timing);
    if (!upright->opaque_ref) {
        av_frame_free(&upright);
        return OUT_OF_MEMORY("a frame");
    }
    memcpy(upright->opaque_ref->data, &timing, sizeof timing);
    return io_channel_put(&self->channel, upright);
}

static bool send_frames(lane *self, size_t index, io_decoder *decoder)
{
    const io_source *source = &self->feed->sources->items[index];
    if (!source->is_video && !io_decoder_is_picture(decoder))
        return FAIL("%s: is a video, not a picture", source->path);
    const bool is_footage = source->is_video && !io_path_is_sequence(source->path);
    do {
        AVFrame *decoded;
        TRY(io_decoder_next(decoder, &decoded));
        if (!decoded)
            break;
        TRY(send_frame(self, decoded, io_decoder_timing(decoder), is_footage));
    } while (source->is_video && self->feed->current <= index);
    return true;
}

static bool send_file(lane *self, size_t index)
{
    io_divert_failure(&self->cause);
    io_decoder *decoder;
    const bool sent = io_decoder_open(self->feed->sources->items[index].path, &decoder) &&
                      send_frames(self, index, decoder);
    io_decoder_close(&decoder);

    AVFrame *end = av_frame_alloc();
    if (end && !sent && av_dict_set(&end->metadata, "cause", self->cause.text, 0) < 0)
        av_frame_free(&end);
    return end && io_channel_put(&self->channel, end);
}

static void *run(void *context)
{
    lane *self = context;
    const io_feed *feed = self->feed;
    for (size_t index = self->first; index < feed->sources->count && send_file(self, index);)
        index += feed->lane_count;
    io_channel_close(&self->channel);
    return NULL;
}

bool io_feed_open(const io_sources *sources, io_feed **feed)
{
    io_feed *created = *feed = av_mallocz(sizeof *created);
    if (!created)
        return OUT_OF_MEMORY("an input");
    created->sources = sources;
    created->lane_count = FFMIN3(MAX_LANES, (size_t)fov_cpu_threads(), sources->count);
    for (; created->running < created->lane_count; created->running++) {
        lane *next = &created->lanes[created->running];
        next->feed = created;
        next->first = created->running;
        io_channel_init(&next->channel);
        if (pthread_create(&next->thread, NULL, run, next))
            return OUT_OF_MEMORY("a thread");
    }
    return true;
}

void io_feed_close(io_feed **feed)
{
    for (size_t i = 0; *feed && i < (*feed)->running; i++) {
        lane *closing = &(*feed)->lanes[i];
        io_channel_close(&closing->channel);
        pthread_join(closing->thread, NULL);
        io_channel_destroy(&closing->channel);
        io_converter_release(&closing->converter);
    }
    av_freep(feed);
}

static AVFrame *take(io_feed *feed, size_t index)
{
    AVFrame *frame = io_channel_take(&feed->lanes[index % feed->lane_count].channel);
    feed->at_end = !frame || !frame->data[0];
    return frame;
}

bool io_feed_next(io_feed *feed, AVFrame **frame)
{
    *frame = take(feed, feed->current);
    if (!*frame)
        return OUT_OF_MEMORY("a frame");
    if (!feed->at_end) {
        memcpy(&feed->timing, (*frame)->opaque_ref->data, sizeof feed->timing);
        return true;
    }
    const AVDictionaryEntry *cause = av_dict_get((*frame)->metadata, "cause", NULL, 0);
    const bool complete = !cause || FAIL("%s", cause->value);
    av_frame_free(frame);
    return complete;
}

io_timing io_feed_timing(const io_feed *feed)
{
    return feed->timing;
}

void io_feed_advance(io_feed *feed)
{
    const size_t index = feed->current++;
    while (!feed->at_end) {
        AVFrame *frame = take(feed, index);
        av_frame_free(&frame);
    }
    feed->at_end = false;
}
