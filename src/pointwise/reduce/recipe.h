// What each reduction accumulates. The host and the GPUs both compile this.
#ifndef FOV_POINTWISE_REDUCE_RECIPE_H
#define FOV_POINTWISE_REDUCE_RECIPE_H

#include "gpu/depth.h"

#if HAS_F64
typedef double real;
#define real_from_bits(bits) double_from_bits(bits)
#define bits_from_real(value) bits_from_double(value)
#else
typedef float real;
#define real_from_bits(bits) float_from_bits((int32_t)(bits))
#define bits_from_real(value) bits_from_float(value)
#endif

// What an accumulator takes from an element. All but the last three are added up.
enum {
    TERM_NONE,
    TERM_VALUE,
    TERM_MAGNITUDE,
    TERM_SQUARE,
    TERM_PRODUCT,
    TERM_NON_ZERO,
    TERM_BITS,
    TERM_PAIRS,
    TERM_PEAK,  // The greatest magnitude.
    TERM_LEAST,
    TERM_GREATEST,
    TERM_COUNT
};

// How the accumulators become dst. Those up to FINISH_DEVIATION keep channels apart.
enum {
    FINISH_SUM,
    FINISH_MEAN,
    FINISH_DEVIATION,
    FINISH_TOTAL,
    FINISH_PLACES,
    FINISH_RELATIVE  // Its second accumulator reads b alone.
};

typedef struct recipe {
    int first, second;  // Terms. The first is of a and b, if there is a b.
    int finish;
    bool takes_root;
} recipe;

#define RECIPE(kind, first, second, finish, takes_root)                                            \
    case kind: {                                                                                   \
        const recipe row = {TERM_##first, TERM_##second, FINISH_##finish, takes_root};             \
        return row;                                                                                \
    }

// By fov_reduction's numbers. A switch and not an array, so that a kernel's compiler folds it.
DEVICE recipe recipe_of(int kind)
{
    switch (kind) {
    default:
        RECIPE(0, VALUE, NONE, SUM, false)
        RECIPE(1, VALUE, NONE, MEAN, false)
        RECIPE(2, VALUE, SQUARE, DEVIATION, false)
        RECIPE(3, NON_ZERO, NONE, TOTAL, false)
        RECIPE(4, LEAST, GREATEST, PLACES, false)
        RECIPE(5, PRODUCT, NONE, TOTAL, false)
        RECIPE(6, PEAK, NONE, TOTAL, false)
        RECIPE(7, MAGNITUDE, NONE, TOTAL, false)
        RECIPE(8, SQUARE, NONE, TOTAL, true)
        RECIPE(9, SQUARE, NONE, TOTAL, false)
        RECIPE(10, BITS, NONE, TOTAL, false)
        RECIPE(11, PAIRS, NONE, TOTAL, false)
        RECIPE(12, PEAK, PEAK, RELATIVE, false)
        RECIPE(13, MAGNITUDE, MAGNITUDE, RELATIVE, false)
        RECIPE(14, SQUARE, SQUARE, RELATIVE, true)
        RECIPE(15, SQUARE, SQUARE, RELATIVE, false)
    }
}

#define MAX_CHANNELS_APART 4

DEVICE bool keeps_channels_apart(recipe r)
{
    return r.finish <= FINISH_DEVIATION;
}

DEVICE bool divides_by_count(recipe r)
{
    return r.finish == FINISH_MEAN || r.finish == FINISH_DEVIATION;
}

// An image's tallies are the first term's for each group of channels, then the second's, and at
// COUNT_TALLY the pixels that the mask selects.
#define COUNT_TALLY (2 * MAX_CHANNELS_APART)
#define TALLIES (COUNT_TALLY + 1)

DEVICE int term_of_tally(recipe r, int channels, bool has_mask, int index)
{
    if (index == COUNT_TALLY)
        return has_mask && divides_by_count(r) ? TERM_NON_ZERO : TERM_NONE;
    if (index % MAX_CHANNELS_APART >= (keeps_channels_apart(r) ? channels : 1))
        return TERM_NONE;
    return index < MAX_CHANNELS_APART ? r.first : r.second;
}

// Whether the term is rounded as it is added, so that the order of additions matters.
DEVICE bool adds_reals(int term, int depth)
{
    if (term == TERM_SQUARE || term == TERM_PRODUCT)
        return depth >= DEPTH_S32;
    return (term == TERM_VALUE || term == TERM_MAGNITUDE) && depth >= DEPTH_F32;
}

// An accumulator's state:
//   added integers   128 bits in two's complement
//   added reals      their bits, in `low`
//   a peak           its key (terms.h), in `low`
//   an extreme       its key, negated for the least, in `low`, and its pixel's number in `high`
typedef struct tally {
    int64_t low, high;
} tally;

#define NO_KEY (-0x7fffffffffffffff - 1)

DEVICE tally empty_tally(int term)
{
    const tally empty = {term >= TERM_LEAST ? NO_KEY : 0, 0};
    return empty;
}

DEVICE tally integer_tally(int64_t value)
{
    const tally extended = {value, value < 0 ? -1 : 0};
    return extended;
}

DEVICE tally merge_tallies(int term, int depth, tally a, tally b)
{
    if (term >= TERM_LEAST)
        return b.low > a.low || (b.low == a.low && b.high < a.high) ? b : a;
    if (term == TERM_PEAK)
        return b.low > a.low ? b : a;
    if (adds_reals(term, depth)) {
        a.low = bits_from_real(real_from_bits(a.low) + real_from_bits(b.low));
        return a;
    }
    const uint64_t low = (uint64_t)a.low + (uint64_t)b.low;
    const tally sum = {(int64_t)low, a.high + b.high + (low < (uint64_t)a.low)};
    return sum;
}

#endif
