// How a loop reads and writes a block. Narrow integers go to floats and back by hand: the
// compiler's own loops take twice the instructions, for it finds neither the saturating packs nor
// the minimum and maximum.
#ifndef FOV_POINTWISE_BLOCKS_CPU_H
#define FOV_POINTWISE_BLOCKS_CPU_H

#include "pointwise/loops.h"
#include "simd/bytes.h"
#include "simd/traffic.h"

// The baseline seldom runs, and unrolled it would be a tenth of the library.
#if defined(FOV_FOR_BASELINE)
#define UNROLL_BLOCK _Pragma("GCC unroll 1")
#define UNROLL_BODY UNROLL_BLOCK
#else
#define UNROLL_BLOCK UNROLL
#define UNROLL_BODY _Pragma("GCC unroll 4")
#endif

#define FOR_EACH_BLOCK(first, count) for (int64_t first = 0; first < (count); first += BLOCK)
#define FOR_BLOCK(i) NO_DEPENDENCE UNROLL_BODY for (int i = 0; i < BLOCK; i++)

typedef union any_block {
    _Alignas(LINE_BYTES) float floats[BLOCK];
    uint8_t bytes[BLOCK * sizeof(double)];
} any_block;

// An operand's block from element `first` on.
INLINE const void *find_block(int64_t size, const void *in, int64_t first)
{
    const uint8_t *from = (const uint8_t *)in + first * size;
    read_ahead(from, 0, BLOCK * size);
    return from;
}

INLINE const float *as_floats(fov_depth depth, const uint8_t *from, any_block *room)
{
    if (depth == FOV_F32)
        return (const float *)from;
    UNROLL_BLOCK
    for (int i = 0; i < BLOCK; i += LANES)
        vf_store(room->floats + i, vf_load_as(depth, from + i * depth_bytes(depth)));
    return room->floats;
}

// Where to make the block that belongs at `out`. end_block must follow.
INLINE void *begin_block(bool streams, void *out, any_block *room)
{
    return CAN_STREAM && streams ? room : out;
}

INLINE void end_block(bool streams, void *out, const any_block *room, int64_t size)
{
    if (CAN_STREAM && streams)
        copy_lines(out, room->bytes, BLOCK * size, true);
}

INLINE void write_floats(fov_depth depth, bool streams, void *out, const float *block)
{
    any_block room;
    uint8_t *to = begin_block(streams, out, &room);
    UNROLL_BLOCK
    for (int i = 0; i < BLOCK && depth != FOV_U8; i += LANES)
        vf_store_as(depth, to + i * depth_bytes(depth), vf_load(block + i));
    UNROLL_BLOCK
    for (int i = 0; i < BLOCK && depth == FOV_U8; i += 4 * LANES) {
        vi four[4];
        UNROLL
        for (int k = 0; k < 4; k++)
            four[k] = vi_round_within(vf_load(block + i + k * LANES), 0, UINT8_MAX);
        const vi packed = vi_pack_u8(four);
        memcpy(to + i, &packed, sizeof packed);
    }
    end_block(streams, out, &room, depth_bytes(depth));
}

// The block of this type at `out`, whose element i is the value.
#define WRITE_BLOCK(type, streams, out, i, value)                                                  \
    {                                                                                              \
        any_block room;                                                                            \
        type *const to = begin_block(streams, out, &room);                                         \
        FOR_BLOCK (i)                                                                              \
            to[i] = value;                                                                         \
        end_block(streams, out, &room, sizeof(type));                                              \
    }

#endif
