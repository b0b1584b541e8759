#include "io/channel.h"

void io_channel_init(io_channel *channel)
{
    *channel = (io_channel){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

void io_channel_destroy(io_channel *channel)
{
    av_frame_free(&channel->frame);
    pthread_cond_destroy(&channel->changed);
    pthread_mutex_destroy(&channel->lock);
}

bool io_channel_put(io_channel *channel, AVFrame *frame)
{
    pthread_mutex_lock(&channel->lock);
    while (channel->frame && !channel->closed)
        pthread_cond_wait(&channel->changed, &channel->lock);
    const bool open = !channel->closed;
    if (open)
        channel->frame = frame;
    else
        av_frame_free(&frame);
    pthread_cond_broadcast(&channel->changed);
    pthread_mutex_unlock(&channel->lock);
    return open;
}

AVFrame *io_channel_take(io_channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    while (!channel->frame && !channel->closed)
        pthread_cond_wait(&channel->changed, &channel->lock);
    AVFrame *frame = channel->frame;
    channel->frame = NULL;
    pthread_cond_broadcast(&channel->changed);
    pthread_mutex_unlock(&channel->lock);
    return frame;
}

void io_channel_close(io_channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    channel->closed = true;
    pthread_cond_broadcast(&channel->changed);
    pthread_mutex_unlock(&channel->lock);
}
