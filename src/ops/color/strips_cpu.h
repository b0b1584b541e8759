// What the CPU's schedules share.
#ifndef FOV_OPS_COLOR_STRIPS_CPU_H
#define FOV_OPS_COLOR_STRIPS_CPU_H

#include "simd/writer.h"

enum {
    BLOCK = 64,  // Loops take whole blocks of pixels.
    STRIP_BYTES = 3 << 10,
    READ_AHEAD = 4 << 10,
};

// A result that is most of the traffic gains only once the images pass the whole cache.
static inline bool streams_for(int64_t read, int64_t written)
{
    return fov_should_stream(written > read ? (read + written) / 4 * 3 : read + written);
}

// How many steps of this many bytes lead to the start of a cache line. 0 if none do.
static inline int steps_to_line(const uint8_t *address, int64_t step)
{
    for (int count = 0; count < LINE_BYTES; count++)
        if (((uintptr_t)address + (uintptr_t)(count * step)) % LINE_BYTES == 0)
            return count;
    return 0;
}

// May name memory outside any view, which a prefetch does not read.
INLINE void read_ahead(const uint8_t *from, int bytes)
{
    for (int i = 0; i < bytes; i += LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)from + READ_AHEAD + (uintptr_t)i));
}

#endif
