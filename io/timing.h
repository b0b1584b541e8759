// A clip's clock.
#ifndef FOV_IO_TIMING_H
#define FOV_IO_TIMING_H

#include <libavutil/avutil.h>

#define IO_PICTURE_RATE ((AVRational){25, 1})  // For an input that has none.

typedef struct io_timing {
    AVRational time_base;  // Of the frames' pts.
    AVRational frame_rate;
    int64_t expected_frames;  // From the header, so perhaps wrong. 0 if unknown.
} io_timing;

static inline int64_t io_frame_interval(io_timing timing)
{
    return av_rescale_q(1, av_inv_q(timing.frame_rate), timing.time_base);
}

// Keeps a stream's time running where a packet has none, and where it jumps back, as between two
// recordings in one file. Start at zero.
typedef struct io_clock {
    int64_t offset, next;
} io_clock;

static inline int64_t io_clock_follow(io_clock *clock, int64_t time, int64_t duration,
                                      AVRational time_base)
{
    const int64_t jump = av_rescale_q(AV_TIME_BASE / 2, AV_TIME_BASE_Q, time_base);
    if (time != AV_NOPTS_VALUE && clock->next > 0 && time + clock->offset < clock->next - jump)
        clock->offset = clock->next - time;
    time = time == AV_NOPTS_VALUE ? clock->next : time + clock->offset;
    clock->next = time + duration;
    return time;
}

#endif
