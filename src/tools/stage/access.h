// How a stage's function reads and writes planes and pixels, LANES at a time.
#ifndef FOV_TOOLS_STAGE_ACCESS_H
#define FOV_TOOLS_STAGE_ACCESS_H

#include "gpu/lanes.h"
#include "tools/stage/plane.h"

DEVICE GLOBAL float *origin_of(site at, plane in)
{
    return at.arena + layer_of(in, at.layer).start;
}

DEVICE GLOBAL float *address_near(site at, plane in, int right, int down)
{
    return origin_of(at, in) + ((at.y + down) * in.stride + at.x) + right;
}

DEVICE GLOBAL float *address_of(site at, plane in)
{
    return address_near(at, in, 0, 0);
}

// A CPU's own prefetcher loses track of many planes read in tiles.
DEVICE void prefetch_below(site at, plane in)
{
#if !ON_GPU
    __builtin_prefetch(address_near(at, in, 0, 2), 0, 2);
#endif
}

DEVICE vf load_near(site at, plane in, int right, int down)
{
    return vf_load(address_near(at, in, right, down));
}

DEVICE vf load(site at, plane in)
{
    prefetch_below(at, in);
    return load_near(at, in, 0, 0);
}

DEVICE void store(site at, plane in, vf value)
{
    prefetch_below(at, in);
    vf_store(address_of(at, in), value);
}

DEVICE vi load_bits_near(site at, plane in, int right, int down)
{
    return vi_from_bits(load_near(at, in, right, down));
}

DEVICE vi load_bits(site at, plane in)
{
    return vi_from_bits(load(at, in));
}

DEVICE void store_bits(site at, plane in, vi bits)
{
    store(at, in, vf_from_bits(bits));
}

DEVICE vf columns_of(site at)
{
    return vf_from_int(vi_count_from(at.x));
}

DEVICE int clamp_int(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

// NaN becomes `low`, so a clamped position is always safe to read at.
DEVICE vf vf_clamp(vf value, float low, float high)
{
    return vf_min(vf_max(value, vf_set(low)), vf_set(high));
}

DEVICE vi vi_clamp(vi value, int low, int high)
{
    return vi_min(vi_max(value, vi_set(low)), vi_set(high));
}

DEVICE vf squared(vf value)
{
    return value * value;
}

// The square of four elements around a position, and how far into it the position lies.
typedef struct cell {
    vi column, row;
    vf right, down;
} cell;

typedef struct corners {
    vf top_left, top_right, bottom_left, bottom_right;
} corners;

// Positions beyond the edges move onto them.
DEVICE cell cell_at(vf x, vf y, int width, int height)
{
    x = vf_clamp(x, 0, (float)(width - 1));
    y = vf_clamp(y, 0, (float)(height - 1));
    const vi column = vi_truncate(x), row = vi_truncate(y);
    const cell found = {column, row, x - vf_from_int(column), y - vf_from_int(row)};
    return found;
}

DEVICE corners corners_of(site at, plane in, cell where)
{
    const vi index = where.row * in.stride + where.column;
    corners found;
    vf_gather_pair(origin_of(at, in), index, &found.top_left, &found.top_right);
    vf_gather_pair(origin_of(at, in) + in.stride, index, &found.bottom_left, &found.bottom_right);
    return found;
}

DEVICE vf between(vf from, vf to, vf part)
{
    return from + (to - from) * part;
}

DEVICE vf interpolate(corners values, cell where)
{
    return between(between(values.top_left, values.top_right, where.right),
                   between(values.bottom_left, values.bottom_right, where.right), where.down);
}

DEVICE vf sample(site at, plane in, cell where)
{
    return interpolate(corners_of(at, in, where), where);
}

#endif
