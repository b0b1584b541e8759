#include "pointwise/reshape/planes.h"
#include "simd/channels.h"

#define WITH_SIZE(size, name, statement)                                                           \
    if ((size) == 1) {                                                                             \
        const int name = 1;                                                                        \
        statement;                                                                                 \
    } else if ((size) == 2) {                                                                      \
        const int name = 2;                                                                        \
        statement;                                                                                 \
    } else {                                                                                       \
        const int name = 4;                                                                        \
        statement;                                                                                 \
    }

INLINE void split_plainly(const uint8_t *pixels, int channels, int size, int64_t done,
                          int64_t bytes, uint8_t *const *planes)
{
    for (; done < bytes; done += size)
        for (int c = 0; c < channels; c++)
            memcpy(planes[c] + done, pixels + done * channels + c * size, (size_t)size);
}

INLINE void split(const uint8_t *pixels, int channels, int size, int64_t bytes,
                  uint8_t *const *planes, bool streams)
{
    uint8_t *to[4];
    FOR_PLANES (c, channels) {
        to[c] = planes[c];
        streams &= (uintptr_t)to[c] % sizeof(vi) == 0;
    }
    int64_t done = 0;
    for (; done + (int64_t)sizeof(vi) <= bytes; done += (int64_t)sizeof(vi)) {
        vi parts[4];
        vi_load_channels(pixels + done * channels, channels, size, parts);
        FOR_PLANES (c, channels) {
            if (streams)
                vi_stream((int32_t *)(to[c] + done), parts[c]);
            else
                memcpy(to[c] + done, &parts[c], sizeof(vi));
        }
    }
    split_plainly(pixels, channels, size, done, bytes, to);
}

static void to_planes(const uint8_t *pixels, int channels, int size, int64_t count,
                      uint8_t *const *planes, bool streams)
{
    if (size == 8)
        split_plainly(pixels, channels, 8, 0, count * 8, planes);
    else if (channels == 2)
        WITH_SIZE(size, n, split(pixels, 2, n, count * n, planes, streams))
    else if (channels == 3)
        WITH_SIZE(size, n, split(pixels, 3, n, count * n, planes, streams))
    else
        WITH_SIZE(size, n, split(pixels, 4, n, count * n, planes, streams))
}

INLINE void make_three(const uint8_t *pixels, int channels, int size, int64_t bytes, uint8_t *three)
{
    for (int64_t done = 0; done < bytes; done += (int64_t)sizeof(vi)) {
        vi parts[4];
        vi_load_channels(pixels + done * channels, channels, size, parts);
        if (channels == 1)
            parts[1] = parts[2] = parts[0];
        vi_store_channels(three + done * 3, 3, size, parts);
    }
}

static void to_three(const uint8_t *pixels, int channels, int size, int64_t count, uint8_t *three)
{
    if (channels == 1)
        WITH_SIZE(size, n, make_three(pixels, 1, n, count * n, three))
    else
        WITH_SIZE(size, n, make_three(pixels, 4, n, count * n, three))
}

static void fence(void)
{
    vi_stream_fence();
}

const channel_loops ISA_SYMBOL(fov_channel_loops) = {to_planes, to_three, fence};
