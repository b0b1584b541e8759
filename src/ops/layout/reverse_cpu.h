// Reversing the order of pixels on the CPU.
#ifndef FOV_OPS_LAYOUT_REVERSE_CPU_H
#define FOV_OPS_LAYOUT_REVERSE_CPU_H

#include "ops/layout/pixels_cpu.h"

// Each piece of the result is whole pixels from the end of a piece of the source: as many as fit,
// or 12 bytes of them, which move between pieces as whole lanes.
typedef struct reversal {
    vi picks;
    int64_t pixel, used;  // Bytes of a pixel, and of a piece's whole pixels.
    int64_t strip;        // Bytes: whole pixels, and whole turns of the loop.
} reversal;

static inline reversal plan_reversal(int64_t pixel)
{
    uint8_t picks[PIECE];
    const int size = (int)pixel, used = size % 3 == 0 && 12 % size == 0 ? 12 : PIECE / size * size;
    const int turn = used ? used * PIECES : size;
    for (int i = 0; i < PIECE; i++)
        picks[i] = (uint8_t)(i < used ? PIECE - (i / size + 1) * size + i % size : 0);
    return (reversal){in_every_piece(picks), pixel, used, MAX_OF(WRITER_STRIP / turn, 1) * turn};
}

// Reverses `turns` vectors' worth of the pixels before `end`.
INLINE void reverse_turns(const reversal *how, uint8_t *to, const uint8_t *end, int64_t turns)
{
    const vi picks = how->picks;
    const int32_t used = (int32_t)how->used;
    if (used == PIECE) {
        const vi lanes = vi_count_from(0) ^ (LANES - 4);
        for (int64_t i = 0; i < turns; i++)
            ((any_vi *)to)[i] =
                vi_pick_bytes((vi)vf_permute((vf)((const any_vi *)end)[-1 - i], lanes), picks);
        return;
    }
    if (used == 12) {
        const vi lane = vi_count_from(0), spread = LANES - 4 - lane / 4 * 3 + lane % 4;
        const vi gather = (lane + lane / 3) & (LANES - 1);
        for (int64_t at = 0; at < turns * PIECES * 12; at += PIECES * 12) {
            const vf pieces = vf_permute((vf)((const any_vi *)(end - at))[-1], spread);
            *(any_vi *)(to + at) = (vi)vf_permute((vf)vi_pick_bytes((vi)pieces, picks), gather);
        }
        return;
    }
    const int32_t forward[] = {0, used, 2 * used, 3 * used};
    const int32_t back[] = {0, -used, -2 * used, -3 * used};
    for (int64_t at = 0; at < turns * PIECES * used; at += PIECES * used)
        vi_store_pieces(to + at, forward,
                        vi_pick_bytes(vi_load_pieces(end - PIECE - at, back), picks));
}

INLINE void reverse_singly(const reversal *how, uint8_t *to, const uint8_t *end, int64_t bytes)
{
    const int64_t pixel = how->pixel;
    move_pixels(to, pixel, end - pixel, -pixel, (int32_t)bytes / (int32_t)pixel, pixel);
}

// Reverses the `bytes` before `end`. It reads nothing before `start`, and writes past the result
// only as far as those bytes would go.
static inline void reverse_pixels(const reversal *how, uint8_t *to, const uint8_t *start,
                                  const uint8_t *end, int64_t bytes)
{
    if (!how->used) {
        reverse_singly(how, to, end, bytes);
        return;
    }
    const int32_t turn = (int32_t)how->used * PIECES;
    const int32_t readable = (int32_t)MIN_OF(bytes, end - start - (PIECE - how->used) * PIECES);
    const int32_t turns = MAX_OF(readable, 0) / turn, done = turns * turn;
    reverse_turns(how, to, end, turns);
    if (done == bytes)
        return;
    if (turns && how->used == PIECE)
        reverse_turns(how, to + bytes - turn, end - bytes + turn, 1);
    else
        reverse_singly(how, to + done, end - done, bytes - done);
}

// Writes the `bytes` from `start` on in reverse, and fetches those that lie `ahead` of them.
static inline void write_reversed(const reversal *how, line_writer *writer, const uint8_t *start,
                                  int64_t bytes, int64_t ahead)
{
    for (int64_t left = bytes; left > 0; left -= how->strip) {
        const int64_t strip = MIN_OF(left, how->strip);
        if (ahead)
            prefetch_lines(start + ahead + bytes - left, strip);
        reverse_pixels(how, writer_begin(writer, true), start, start + left, strip);
        writer_end(writer, strip);
    }
}

#endif
