// Elements held in 32-bit words, which are loaded and stored in pieces of 4, 8 or 16 bytes.
#ifndef FOV_GPU_WORDS_H
#define FOV_GPU_WORDS_H

#include "gpu/depth.h"

#if ON_GPU

// The widest access that divides this many bytes.
#define PIECE_OF(bytes) ((bytes) % 16 == 0 ? 16 : (bytes) % 8 == 0 ? 8 : 4)

// `space` is GLOBAL or LOCAL.
#define READ_PIECE(space, words, from, piece)                                                      \
    do {                                                                                           \
        if ((piece) == 16) {                                                                       \
            const uint4 all = *(space const uint4 *)(from);                                        \
            (words)[0] = all.x, (words)[1] = all.y, (words)[2] = all.z, (words)[3] = all.w;        \
        } else if ((piece) == 8) {                                                                 \
            const uint2 all = *(space const uint2 *)(from);                                        \
            (words)[0] = all.x, (words)[1] = all.y;                                                \
        } else {                                                                                   \
            (words)[0] = *(space const uint32_t *)(from);                                          \
        }                                                                                          \
    } while (0)

#define WRITE_PIECE(space, to, words, piece)                                                       \
    do {                                                                                           \
        if ((piece) == 16) {                                                                       \
            uint4 all;                                                                             \
            all.x = (words)[0], all.y = (words)[1], all.z = (words)[2], all.w = (words)[3];        \
            *(space uint4 *)(to) = all;                                                            \
        } else if ((piece) == 8) {                                                                 \
            uint2 all;                                                                             \
            all.x = (words)[0], all.y = (words)[1];                                                \
            *(space uint2 *)(to) = all;                                                            \
        } else {                                                                                   \
            *(space uint32_t *)(to) = (words)[0];                                                  \
        }                                                                                          \
    } while (0)

DEVICE void load_piece(uint32_t *words, GLOBAL const uint8_t *from, int piece)
{
    READ_PIECE(GLOBAL, words, from, piece);
}

DEVICE void store_piece(GLOBAL uint8_t *to, const uint32_t *words, int piece)
{
    WRITE_PIECE(GLOBAL, to, words, piece);
}

// For a branch whose other side stores the same words singly. CUDA would merge the two sides.
DEVICE void store_at_once(GLOBAL uint8_t *to, const uint32_t *words, int piece)
{
#if defined(__CUDACC_RTC__)
    if (piece == 16)
        asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(words[0]),
                     "r"(words[1]), "r"(words[2]), "r"(words[3])
                     : "memory");
    else if (piece == 8)
        asm volatile("st.global.v2.b32 [%0], {%1, %2};" ::"l"(to), "r"(words[0]), "r"(words[1])
                     : "memory");
    else
#endif
        store_piece(to, words, piece);
}

DEVICE void store_own_pieces(GLOBAL uint8_t *to, const uint32_t *words, int bytes, int piece)
{
    UNROLL
    for (int i = 0; i < bytes; i += piece)
        store_at_once(to + i, words + i / 4, piece);
}

// Stores a thread's aligned pieces. The next thread's follow them, and `left` threads of the row
// have any, from this one on. `room` has this many bytes for each thread of the group.
DEVICE void store_pieces(GLOBAL uint8_t *to, const uint32_t *words, int bytes, int piece,
                         int64_t left, LOCAL uint8_t *room)
{
#if defined(__CUDACC_RTC__)
    // Neighbours trade pieces, so that each store fills whole sectors: up to twice as fast.
    if (bytes > piece) {
        const int thread = thread_y() * threads_x() + thread_x(), width = min(threads_x(), 32);
        const int lane = thread & (width - 1), count = (int)min(left + lane, (int64_t)width);
        const uint32_t mask = ~0U >> (32 - count) << (thread - lane) % 32;
        room += thread * bytes;
        UNROLL
        for (int i = 0; i < bytes; i += piece)
            store_piece(room + i, words + i / 4, piece);
        __syncwarp(mask);
        UNROLL
        for (int i = 0; i < bytes; i += piece) {
            const int at = i * count + lane * (piece - bytes);
            uint32_t traded[4];
            load_piece(traded, room + at, piece);
            store_piece(to + at, traded, piece);
        }
        __syncwarp(mask);
        return;
    }
#endif
    store_own_pieces(to, words, bytes, piece);
}

// Element i of a chunk's words, and word i of an array of elements. A union of the two would have
// the compiler keep every byte in a register of its own.
#define ELEMENT_OF(depth, words, i) JOIN(ELEMENT_OF_, depth)(words, i)
#define ELEMENT_OF_0(words, i) (uint8_t) byte_of((words)[(i) / 4], (i) % 4)
#define ELEMENT_OF_1(words, i) (int8_t)((words)[(i) / 4] >> (i) % 4 * 8)
#define ELEMENT_OF_2(words, i) (uint16_t)((words)[(i) / 2] >> (i) % 2 * 16)
#define ELEMENT_OF_3(words, i) (int16_t)((words)[(i) / 2] >> (i) % 2 * 16)
#define ELEMENT_OF_4(words, i) (int32_t)(words)[i]
#define ELEMENT_OF_5(words, i) float_from_bits((words)[i])
#define ELEMENT_OF_6(words, i)                                                                     \
    double_from_bits((uint64_t)(words)[2 * (i) + 1] << 32 | (words)[2 * (i)])
#define ELEMENT_OF_7 ELEMENT_OF_2

#define WORD_OF(depth, elements, i) JOIN(WORD_OF_, depth)(elements, i)
#define WORD_OF_0(at, i)                                                                           \
    join_halves(join_bytes(at[4 * (i)], at[4 * (i) + 1]),                                          \
                join_bytes(at[4 * (i) + 2], at[4 * (i) + 3]))
#define WORD_OF_1 WORD_OF_0
#define WORD_OF_2(at, i) join_halves(at[2 * (i)], at[2 * (i) + 1])
#define WORD_OF_3 WORD_OF_2
#define WORD_OF_4(at, i) (uint32_t) at[i]
#define WORD_OF_5(at, i) (uint32_t) bits_from_float(at[i])
#define WORD_OF_6(at, i) (uint32_t)(bits_from_double(at[(i) / 2]) >> (i) % 2 * 32)
#define WORD_OF_7 WORD_OF_2

#endif
#endif
