// Pixels as a GPU thread holds them: in words. GRAIN is the size of their elements, but at most 4.
#ifndef FOV_OPS_LAYOUT_WORDS_H
#define FOV_OPS_LAYOUT_WORDS_H

#include "gpu/packed.h"
#include "gpu/walk.h"

#if GRAIN == 1
typedef uint8_t grain;
#elif GRAIN == 2
typedef uint16_t grain;
#else
typedef uint32_t grain;
#endif

#define GRAINS_IN_WORD (4 / GRAIN)

// The word of the bytes with these numbers, which are constants.
DEVICE uint32_t word_of_bytes(const uint32_t *words, int a, int b, int c, int d)
{
    if (a % 4 == 0 && b == a + 1 && c == a + 2 && d == a + 3)
        return words[a / 4];
    const uint32_t low = a % 4 | (4 + b % 4) << 4, high = c % 4 | (4 + d % 4) << 4;
    return pick_bytes(pick_bytes(words[a / 4], words[b / 4], low),
                      pick_bytes(words[c / 4], words[d / 4], high), 0x5410);
}

// Word i of a shuffle in which place(byte) is where each byte comes from.
#define SHUFFLED_WORD(words, place, i)                                                             \
    word_of_bytes(words, place(4 * (i)), place(4 * (i) + 1), place(4 * (i) + 2), place(4 * (i) + 3))

DEVICE void store_words(GLOBAL uint8_t *to, const uint32_t *words, int bytes)
{
    if (skew_of(to, PIECE_OF(bytes)) == 0) {
        UNROLL
        for (int i = 0; i < bytes; i += PIECE_OF(bytes))
            store_piece(to + i, words + i / 4, PIECE_OF(bytes));
        return;
    }
    // Aligned words straddle ours, and leave one word's worth of grains for the two ends.
    const int head = GRAIN < 4 ? 4 - skew_of(to, 4) : 4;
    UNROLL
    for (int i = 0; i + 4 < bytes; i += 4)
        *(GLOBAL uint32_t *)(to + head + i) =
            (uint32_t)(((uint64_t)words[i / 4 + 1] << 32 | words[i / 4]) >> 8 * head);
    const uint32_t first = words[0], last = words[bytes / 4 - 1];
    UNROLL
    for (int i = 0; i < 4; i += GRAIN)
        *(GLOBAL grain *)(to + (i < head ? i : bytes - 4 + i)) =
            (grain)((i < head ? first : last) >> 8 * i);
}

// The first unit of a thread's chunk k, or of its chunk 0 if it has no such chunk: fetching that
// again leaves no branch between loads.
DEVICE int64_t start_of_chunk(row_body body, int k)
{
    return body.first + LANES * chunk_of_thread(chunk_of_thread(k) < body.chunks ? k : 0);
}

#endif
