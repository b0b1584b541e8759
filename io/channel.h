// Hands frames from one thread to another. It holds one, which keeps both sides busy: more would
// only take memory.
#ifndef FOV_IO_CHANNEL_H
#define FOV_IO_CHANNEL_H

#include <libavutil/frame.h>

#include <pthread.h>
#include <stdbool.h>

typedef struct io_channel {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    AVFrame *frame;
    bool closed;
} io_channel;

void io_channel_init(io_channel *channel);
void io_channel_destroy(io_channel *channel);

// Waits for room and takes over the frame. If the channel is closed, frees it and returns false.
bool io_channel_put(io_channel *channel, AVFrame *frame);

// Waits for a frame, which the caller frees. NULL once the channel is closed and empty.
AVFrame *io_channel_take(io_channel *channel);

// Either side may close.
void io_channel_close(io_channel *channel);

#endif
