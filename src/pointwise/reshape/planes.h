// The CPU's loops that move channels about, for pixels of up to four.
#ifndef FOV_POINTWISE_RESHAPE_PLANES_H
#define FOV_POINTWISE_RESHAPE_PLANES_H

#include "core/isa.h"

typedef struct channel_loops {
    // If it `streams`, a fence must follow.
    void (*to_planes)(const uint8_t *pixels, int channels, int size, int64_t count,
                      uint8_t *const *planes, bool streams);
    // From one channel or four, of up to four bytes. Both sides need a vector of pixels to spare.
    void (*to_three)(const uint8_t *pixels, int channels, int size, int64_t count, uint8_t *three);
    void (*fence)(void);
} channel_loops;

ISA_DECLARE(const channel_loops, fov_channel_loops);

#endif
