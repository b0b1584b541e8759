// Loops that wait for memory.
#ifndef FOV_SIMD_TRAFFIC_H
#define FOV_SIMD_TRAFFIC_H

#include "simd/writer.h"

// Whether vi_stream is more than a store.
#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)
#define CAN_STREAM 1
#else
#define CAN_STREAM 0
#endif

enum {
    // Keeps memory busy while a loop computes. From 2 KiB on, it hinders the hardware's own
    // fetching.
    READ_AHEAD = 768
};

// For a loop that is about to read these bytes: asks for as many at that distance, plus `lead`.
INLINE void read_ahead(const void *from, int64_t lead, int64_t bytes)
{
#pragma GCC unroll 16
    for (int64_t i = 0; i < bytes; i += LINE_BYTES)
        prefetch_at(from, READ_AHEAD + lead + i);
}

#endif
