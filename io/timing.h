// A clip's clock.
#ifndef FOV_IO_TIMING_H
#define FOV_IO_TIMING_H

#include <libavutil/rational.h>

typedef struct io_timing {
    AVRational time_base;  // Of the frames' pts.
    AVRational frame_rate;
    int64_t expected_frames;  // From the header, so perhaps wrong. 0 if unknown.
} io_timing;

#endif
