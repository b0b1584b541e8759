// Writing past the CPU's caches.
//
// An ordinary store first reads its line. If that comes from memory, the result crosses the bus
// twice, as often as one that is streamed out and read back by the next call. So streaming pays
// whenever dst is in no cache, and wastes time whenever it is.
#ifndef FOV_CORE_STREAMING_H
#define FOV_CORE_STREAMING_H

#include "core/image.h"

enum {
    LINE_BYTES = 64,
    BYTES_A_START = 1024,  // That could be moved in the time that a loop takes to start on a row.
};

// For a call that reads and writes this many bytes, dst's among them. True if they overflow the
// cache, or if dst is not small and was not written within the last cacheful of such calls. Ask
// once for each call.
bool fov_streaming_pays(const fov_image *dst, int64_t bytes);

static inline int64_t bytes_to_line(const void *address)
{
    return (int64_t)(-(uintptr_t)address % LINE_BYTES);
}

// How many steps of this many bytes lead to the start of a cache line. 0 if none do.
static inline int64_t steps_to_line(const void *address, int64_t size)
{
    const int twos = __builtin_ctzll((uint64_t)size | LINE_BYTES);
    const uint64_t odd = (uint64_t)size >> twos, gap = (uint64_t)bytes_to_line(address);
    const uint64_t inverse = odd * (2 - odd * odd);  // Modulo 64.
    return gap % (1U << twos) ? 0 : (int64_t)((gap >> twos) * inverse % (LINE_BYTES >> twos));
}

// May name memory outside any view, which a prefetch does not read.
static inline void prefetch_at(const void *base, int64_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)offset));
}

// A row's ends share their lines with other bytes, so they take ordinary stores, and all later
// stores would wait for those lines. This fetches them for a row further down. It leaves out whole
// lines, which will be streamed, and would only have to leave the cache again.
static inline void prefetch_later_ends(const void *row, int64_t bytes, int64_t stride)
{
    const uintptr_t start = (uintptr_t)row + (uintptr_t)(3 * stride),
                    end = start + (uintptr_t)bytes;
    if (start % LINE_BYTES)
        prefetch_at(row, 3 * stride);
    if (end % LINE_BYTES)
        prefetch_at(row, 3 * stride + bytes - 1);
}

#endif
