// Reading maps in a kernel.
#ifndef FOV_OPS_WARP_MAPS_GPU_H
#define FOV_OPS_WARP_MAPS_GPU_H

#include "ops/warp/position.h"

// What position_in_map takes, for pixel x of the maps' rows. s16 pairs need not be aligned.
DEVICE void load_map(int mapping, GLOBAL const uint8_t *first, GLOBAL const uint8_t *second, int x,
                     int32_t *a, int32_t *b)
{
    GLOBAL const int32_t *words = (GLOBAL const int32_t *)first;
    GLOBAL const uint16_t *halves = (GLOBAL const uint16_t *)first;
    *a = *b = 0;
    if (mapping == MAPPING_PLANES)
        *a = words[x], *b = ((GLOBAL const int32_t *)second)[x];
    if (mapping == MAPPING_PAIRS)
        *a = words[2 * x], *b = words[2 * x + 1];
    if (mapping == MAPPING_WHOLE || mapping == MAPPING_FIXED)
        *a = (int32_t)join_halves(halves[2 * x], halves[2 * x + 1]);
    if (mapping == MAPPING_FIXED)
        *b = ((GLOBAL const uint16_t *)second)[x];
}

// The same for four pixels, by wide loads if they are aligned.
DEVICE void load_map_4(int mapping, GLOBAL const uint8_t *first, GLOBAL const uint8_t *second,
                       int x, int32_t *a, int32_t *b)
{
    const bool has_second = mapping == MAPPING_PLANES || mapping == MAPPING_FIXED;
    GLOBAL const uint8_t *one = first + x * (mapping == MAPPING_PAIRS ? 8 : 4);
    GLOBAL const uint8_t *two = second + x * (mapping == MAPPING_PLANES ? 4 : 2);
    const int skew = (int)(size_t)two & (mapping == MAPPING_PLANES ? 15 : 7);
    if (mapping < MAPPING_PLANES || ((int)(size_t)one & 15) || (has_second && skew)) {
        UNROLL
        for (int i = 0; i < 4; i++)
            load_map(mapping, first, second, x + i, &a[i], &b[i]);
        return;
    }
    const int4 p = *(GLOBAL const int4 *)one;
    a[0] = p.x, a[1] = p.y, a[2] = p.z, a[3] = p.w;
    b[0] = b[1] = b[2] = b[3] = 0;
    if (mapping == MAPPING_PLANES) {
        const int4 q = *(GLOBAL const int4 *)two;
        b[0] = q.x, b[1] = q.y, b[2] = q.z, b[3] = q.w;
    } else if (mapping == MAPPING_PAIRS) {
        const int4 q = *(GLOBAL const int4 *)(one + 16);
        a[1] = p.z, a[2] = q.x, a[3] = q.z;
        b[0] = p.y, b[1] = p.w, b[2] = q.y, b[3] = q.w;
    } else if (mapping == MAPPING_FIXED) {
        const int2 q = *(GLOBAL const int2 *)two;
        b[0] = q.x, b[1] = q.x >> 16, b[2] = q.y, b[3] = q.y >> 16;  // High bits are ignored.
    }
}

#endif
