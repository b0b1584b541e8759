// Reading maps on the CPU.
#ifndef FOV_OPS_WARP_MAPS_CPU_H
#define FOV_OPS_WARP_MAPS_CPU_H

#include "ops/warp/position.h"

// Of a pixel in the first and in the second map.
INLINE int map_bytes(int mapping, int which)
{
    static const uint8_t bytes[][2] = {[MAPPING_PLANES] = {4, 4},
                                       [MAPPING_PAIRS] = {8, 0},
                                       [MAPPING_WHOLE] = {4, 0},
                                       [MAPPING_FIXED] = {4, 2}};
    return bytes[mapping][which];
}

// What position_in_map takes, for LANES pixels.
INLINE void load_map(int mapping, const uint8_t *first, const uint8_t *second, vi elements[2])
{
    elements[0] = elements[1] = vi_set(0);
    if (mapping == MAPPING_PAIRS)
        vi_load_channels(first, 2, 4, elements);
    else if (map_bytes(mapping, 0))
        memcpy(&elements[0], first, sizeof(vi));
    if (mapping == MAPPING_PLANES)
        elements[1] = vi_load((const int32_t *)second);
    else if (mapping == MAPPING_FIXED)
        elements[1] = vi_load_u16((const uint16_t *)second);
}

// Room for a vector's worth of each map, for a row's last pixels.
typedef struct map_tail {
    vi first[2], second;
} map_tail;

INLINE void copy_map_tail(int mapping, const uint8_t *first, const uint8_t *second, int count,
                          map_tail *tail)
{
    *tail = (map_tail){0};
    if (map_bytes(mapping, 0))
        memcpy(tail->first, first, (size_t)count * map_bytes(mapping, 0));
    if (map_bytes(mapping, 1))
        memcpy(&tail->second, second, (size_t)count * map_bytes(mapping, 1));
}

#endif
