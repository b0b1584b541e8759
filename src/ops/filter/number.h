// The arithmetic of small_filter.kernel and wide_filter.kernel. They define the depths IN, NUMBER
// and OUT, KIND, FINISH, and PAIRED: whether a number is two adjacent 16-bit ones, which halves the
// instructions.
#ifndef FOV_OPS_FILTER_NUMBER_H
#define FOV_OPS_FILTER_NUMBER_H

#include "gpu/packed.h"
#include "ops/filter/kinds.h"
#include "ops/filter/tile.h"

#if NUMBER == DEPTH_F64
#define single double
#define number_at(words, i) ELEMENT_OF(DEPTH_F64, words, i)
#elif NUMBER == DEPTH_F32
#define single float
#define number_at(words, i) ELEMENT_OF(DEPTH_F32, words, i)
#else
#define single int32_t
#define number_at(words, i) ELEMENT_OF(DEPTH_S32, words, i)
#endif

#if PAIRED
typedef uint32_t number;
#define LESSER(a, b) min_of_halves(a, b)
#define GREATER(a, b) max_of_halves(a, b)
// A signed pair is lifted, so that its low half does not borrow from its high one.
#define LIFT (KIND == KIND_SUM && NUMBER == DEPTH_S16 ? 0x80008000u : 0u)
#else
typedef single number;
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#endif

typedef number ranked;
#include "ops/filter/median.h"

DEVICE single widen(in_element value)
{
#if NUMBER == DEPTH_F32 && IN != DEPTH_F32 && IN != DEPTH_S16
    return float_from_bits(0x4b000000 | value) - 0x1p23F;  // Faster than a conversion.
#else
    return (single)value;
#endif
}

// The number that starts at element i of some words.
DEVICE number unpack(const uint32_t *words, int i)
{
#if PAIRED && IN == DEPTH_U8
    if (i % 4 == 3)
        return pick_bytes(words[i / 4], words[i / 4 + 1], 0x0403) & 0x00ff00ff;
    return pick_bytes(words[i / 4], 0, 0x4140 + 0x0101 * (i % 4));
#elif PAIRED
    return i % 2 ? shifted_word(words[i / 2], words[i / 2 + 1], 2) : words[i / 2];
#elif NUMBER == DEPTH_F32 && IN == DEPTH_U8
    return float_from_bits(pick_bytes(words[i / 4], 0x4b000000, 0x7440 + i % 4)) - 0x1p23F;
#else
    return widen(ELEMENT_OF(IN, words, i));
#endif
}

DEVICE number start_of(filter_numbers numbers)
{
#if PAIRED
    return (numbers.start[0] & 0xffff) * 0x00010001u + LIFT;
#elif KIND != KIND_SUM
    return (number)ELEMENT_OF(NUMBER, numbers.start, 0);
#else
    return number_at(numbers.start, 0);
#endif
}

DEVICE number take_tap(number value, single weight, number total)
{
#if KIND == KIND_LEAST
    return LESSER(value, total);
#elif KIND == KIND_GREATEST
    return GREATER(value, total);
#elif NUMBER == DEPTH_F64
    return fma(value, weight, total);
#elif NUMBER == DEPTH_F32
    return fmaf(value, weight, total);
#else
    return value * (number)weight + total;
#endif
}

DEVICE out_element finish(single total, filter_numbers numbers)
{
#if (NUMBER == DEPTH_U16 || NUMBER == DEPTH_S16) && FINISH != FINISH_THIRD_BYTE
    total = (TYPE_OF(NUMBER))total;
#endif
#if FINISH == FINISH_KEEP
    return (out_element)total;
#elif FINISH == FINISH_THIRD_BYTE
    return (out_element)(total >> 16);
#elif FINISH == FINISH_SATURATE
    return SATURATE(OUT, single, total);
#elif FINISH == FINISH_SCALE && NUMBER == DEPTH_F64
    return SATURATE(OUT, double,
                    fma(total, number_at(numbers.scale, 0), number_at(numbers.delta, 0)));
#elif FINISH == FINISH_SCALE
    return SATURATE(
        OUT, float,
        fmaf((float)total, float_from_bits(numbers.scale[0]), float_from_bits(numbers.delta[0])));
#elif NUMBER == DEPTH_U16
    return (out_element)((uint32_t)total * numbers.scale[0] >> 24);
#else
    return (out_element)(int32_t)(total * number_at(numbers.scale, 0));
#endif
}

// Word i of the elements that some totals become.
DEVICE uint32_t finished_word(const number *totals, int i, filter_numbers numbers)
{
#if PAIRED && FINISH == FINISH_KEEP && OUT != DEPTH_U8
    return totals[i] ^ LIFT;
#elif PAIRED && (FINISH == FINISH_KEEP || FINISH == FINISH_HIGH_BYTE)
    return pick_bytes(totals[2 * i], totals[2 * i + 1], FINISH == FINISH_KEEP ? 0x6420 : 0x7531);
#else
    enum {
        COUNT = OUT_SIZE < 4 ? 4 / OUT_SIZE : 1
    };
    out_element elements[COUNT];
    UNROLL
    for (int k = 0; k < COUNT; k++) {
        const int at = i * 4 / OUT_SIZE + k;
#if PAIRED
        elements[k] = finish((single)((totals[at / 2] ^ LIFT) >> at % 2 * 16), numbers);
#else
        elements[k] = finish(totals[at], numbers);
#endif
    }
    return WORD_OF(OUT, elements, OUT_SIZE == 8 ? i % 2 : 0);
#endif
}

#endif
