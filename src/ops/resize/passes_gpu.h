// The two passes, for resize_alone.kernel and resize_tile.kernel. Defines: DEPTH, METHOD, AVERAGES,
//   TAPS    how many each axis has at most, or 0 if only the shape knows
//   GROUP   the channels of a pixel that one thread sums, or 0 for one element of any pixel
#ifndef FOV_OPS_RESIZE_PASSES_GPU_H
#define FOV_OPS_RESIZE_PASSES_GPU_H

#include "gpu/packed.h"
#include "gpu/words.h"
#include "ops/resize/pixel.h"

#if METHOD == METHOD_FLOAT && DEPTH == DEPTH_F64
#define SUM_TYPE double
#endif

#include "ops/resize/sample.h"

#if METHOD == METHOD_PICK && DEPTH == DEPTH_F64
typedef uint64_t element;  // Needs no doubles.
#else
typedef TYPE_OF(DEPTH) element;
#endif

// What is kept between the passes.
#if METHOD == METHOD_PICK
typedef element kept;
#elif METHOD == METHOD_FLOAT
typedef SUM_TYPE kept;
#define MEMBER floating
#else
typedef int32_t kept;
#define MEMBER fixed
#endif

#define TOGETHER (GROUP ? GROUP : 1)
#define SAMPLER const sampler s = {DEPTH, TOGETHER, METHOD, TAPS}

#define RESIZE_PARAMETERS                                                                          \
    resize_shape shape, resize_tiling tiling, GLOBAL const int32_t *restrict x_table,              \
        GLOBAL const int32_t *restrict y_table, GLOBAL const uint8_t *restrict src,                \
        gpu_view src_view, GLOBAL uint8_t *restrict dst, gpu_view dst_view

// Of threads, in an output row.
DEVICE int count_columns(resize_shape shape)
{
    return shape.dst_width * (GROUP ? 1 : shape.channels);
}

// Gives a column's pixel, and moves `image` to its first channel.
DEVICE int enter_column(resize_shape shape, resize_tiling tiling, int own,
                        GLOBAL const uint8_t **image)
{
    if (GROUP)
        return own;
    const int x = (int)((uint64_t)own * tiling.per_channels >> tiling.channels_shift);
    *image += (own - x * shape.channels) * sizeof(element);
    return x;
}

#if TAPS

// Away from a row's ends, u8 taps are read as the whole words around them.
#define READS_WORDS (DEPTH == DEPTH_U8 && TAPS * GROUP > 2 && METHOD != METHOD_PICK)
#define WINDOW_WORDS ((TAPS * TOGETHER + 3) / 4)

// Aligned pixels of four words are read at once.
#define READS_PIXELS (GROUP == 4 && (DEPTH == DEPTH_S32 || DEPTH == DEPTH_F32))

DEVICE bool reads_words(const column *in, resize_shape shape, GLOBAL const uint8_t *image,
                        int64_t row_stride)
{
    if (READS_PIXELS)
        return ((size_t)image | row_stride) % 16 == 0;
    return READS_WORDS && in->offsets[0] >= 3 &&
           in->offsets[0] + 4 * (WINDOW_WORDS + 1) <= shape.src_width * GROUP;
}

#if READS_WORDS

DEVICE void load_window(GLOBAL const uint8_t *from, uint32_t *words)
{
    const uint32_t skew = (uint32_t)(size_t)from & 3;
    UNROLL
    for (int i = 0; i <= WINDOW_WORDS; i++)
        words[i] = ((GLOBAL const uint32_t *)(from - skew))[i];
    UNROLL
    for (int i = 0; i < WINDOW_WORDS; i++)
        words[i] = (uint32_t)(((uint64_t)words[i + 1] << 32 | words[i]) >> 8 * skew);
}

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 610 && METHOD != METHOD_FLOAT

// One instruction weighs two taps, and one shuffle lines up two taps of two channels.
DEVICE void sum_window(const column *in, const uint32_t *words, number *sums)
{
    UNROLL
    for (int tap = 0; tap < TAPS; tap += 2) {
        const uint32_t weights = join_halves(in->weights[tap].fixed, in->weights[tap + 1].fixed);
        UNROLL
        for (int c = 0; c < GROUP; c += 2) {
            const int word = (tap * GROUP + c) / 4, byte = (tap * GROUP + c) % 4;
            const uint32_t pairs = pick_bytes(words[word], words[word + 1],
                                              (byte * 0x1111 + GROUP * 0x1010 + 0x1100) & 0x7777);
            asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sums[c].fixed) : "r"(weights), "r"(pairs));
            if (c + 1 < GROUP)
                asm("dp2a.hi.s32.u32 %0, %1, %2, %0;"
                    : "+r"(sums[c + 1].fixed)
                    : "r"(weights), "r"(pairs));
        }
    }
}

#else

DEVICE void sum_window(const column *in, const uint32_t *words, number *sums)
{
    SAMPLER;
    UNROLL
    for (int i = 0; i < TAPS * GROUP; i++) {
        const uint32_t word = words[i / 4];
        const number value = {(int32_t)byte_of(word, i % 4),
                              float_from_bits(pick_bytes(word, 0x4b400000, 0x7650 + i % 4)) -
                                  0x1.8p23F};
        add_term(s, &sums[i % GROUP], value, in->weights[i / GROUP]);
    }
}

#endif
#endif

// by_words is a constant, and may be set if reads_words.
DEVICE void pass_across(const column *in, bool by_words, GLOBAL const uint8_t *row, kept *made)
{
    SAMPLER;
#if READS_PIXELS
    if (by_words) {
        number sums[GROUP] = {{0}};
        FOR_EACH_TAP (s, tap) {
            uint32_t words[GROUP];
            load_piece(words, row + in->offsets[tap] * sizeof(element), 16);
            FOR_EACH_SAMPLED_CHANNEL (s, c) {
                const number value = {0, float_from_bits(words[c])};
                add_term(s, &sums[c], value, in->weights[tap]);
                made[c] = METHOD == METHOD_PICK ? (kept)words[c] : (kept)sums[c].floating;
            }
        }
        return;
    }
#endif
#if METHOD == METHOD_PICK
    FOR_EACH_SAMPLED_CHANNEL (s, c) {
        made[c] = ((GLOBAL const element *)row + in->offsets[0])[c];
    }
#else
    number sums[TOGETHER] = {{0}};
#if READS_WORDS
    if (by_words) {
        uint32_t words[WINDOW_WORDS + 1];
        load_window(row + (uint32_t)in->offsets[0], words);
        sum_window(in, words, sums);
    }
#endif
    if (!by_words)
        sum_across(s, in, row, 1, sums);
    FOR_EACH_SAMPLED_CHANNEL (s, c) {
        made[c] = between_passes(s, sums[c]).MEMBER;
    }
#endif
}

DEVICE kept weight_down(taps down, int tap)
{
#if METHOD == METHOD_PICK
    return 0;
#else
    SAMPLER;
    return weight_of(s, down, tap).MEMBER;
#endif
}

DEVICE element pass_down(resize_shape shape, const kept *sums, const kept *weights)
{
#if METHOD == METHOD_PICK
    return sums[0];
#else
    SAMPLER;
    number across[TAPS] = {{0}}, down[TAPS] = {{0}};
    FOR_EACH_TAP (s, tap) {
        across[tap].MEMBER = sums[tap];
        down[tap].MEMBER = weights[tap];
    }
    const number sum = sum_down(s, across, down, ADDS_UPWARDS(DEPTH, TAPS == 8 && !AVERAGES));
#if METHOD == METHOD_FLOAT
    return SATURATE(DEPTH, SUM_TYPE, AVERAGES ? WHOLE_FINISH(sum.floating, shape) : sum.floating);
#else
    return (element)sum.fixed;
#endif
#endif
}

#endif
#endif
