// What the CPU's schedules share.
#ifndef FOV_OPS_COLOR_STRIPS_CPU_H
#define FOV_OPS_COLOR_STRIPS_CPU_H

#include "simd/writer.h"

enum {
    BLOCK = 64,  // Loops take whole blocks of pixels.
    STRIP_BYTES = 3 << 10,
    READ_AHEAD = 4 << 10,
};

INLINE void read_ahead(const uint8_t *from, int bytes)
{
    for (int i = 0; i < bytes; i += LINE_BYTES)
        prefetch_at(from, READ_AHEAD + i);
}

#endif
