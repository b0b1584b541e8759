// From an image's tallies to its row of dst. The host and the GPUs both compile this.
// Results are the bits of doubles, which a device without them builds from integers.
#ifndef FOV_POINTWISE_REDUCE_FINISH_H
#define FOV_POINTWISE_REDUCE_FINISH_H

#include "pointwise/reduce/recipe.h"

#if !ON_GPU
#define leading_zeros_64(value) __builtin_clzll(value)
#endif

// The double nearest to magnitude * 2^exponent.
DEVICE uint64_t f64_from_scaled(bool negative, uint64_t magnitude, int exponent)
{
    if (magnitude == 0)
        return 0;
    const int zeros = leading_zeros_64(magnitude);
    const uint64_t kept = magnitude << zeros >> 11, dropped = magnitude << zeros & 0x7ff;
    const uint64_t up = dropped + (kept & 1) > 0x400;
    return (uint64_t)negative << 63 |
           (((uint64_t)(1022 + 63 - zeros + exponent) << 52) + kept + up);
}

DEVICE uint64_t f64_from_integer(tally sum)
{
    const bool negative = sum.high < 0;
    const uint64_t low = negative ? 0 - (uint64_t)sum.low : (uint64_t)sum.low;
    const uint64_t high = negative ? ~(uint64_t)sum.high + (low == 0) : (uint64_t)sum.high;
    if (high == 0)
        return f64_from_scaled(negative, low, 0);
    // The lowest bit remembers those that are cut off, so there is still only one rounding.
    const int zeros = leading_zeros_64(high);
    return f64_from_scaled(negative, high << zeros | low >> (64 - zeros) | (low << zeros != 0),
                           64 - zeros);
}

#if HAS_F64

#define f64_from_real(value) ((uint64_t)bits_from_double(value))
#define real_from_f64(bits) double_from_bits((int64_t)(bits))

#else

DEVICE uint64_t f64_from_real(float value)
{
    const int exponent = bits_from_float(value) >> 23 & 0xff;
    const uint64_t fraction = bits_from_float(value) & 0x7fffff;
    const bool negative = bits_from_float(value) < 0;
    if (exponent == 0xff)
        return (uint64_t)negative << 63 | (uint64_t)0x7ff << 52 | fraction << 29;
    return exponent == 0 ? f64_from_scaled(negative, fraction, -149)
                         : f64_from_scaled(negative, fraction | 0x800000, exponent - 150);
}

// Only for doubles that hold integers.
DEVICE float real_from_f64(uint64_t bits)
{
    const float significand = (float)((bits & 0xfffffffffffff) | 0x10000000000000);
    return bits ? ldexp(bits >> 63 ? -significand : significand, (int)(bits >> 52 & 0x7ff) - 1075)
                : 0;
}

#endif

DEVICE real real_from_key(int depth, int64_t key)
{
    const int64_t bits = key < 0 ? -key : key;
    const real magnitude =
        depth == DEPTH_F32 ? (real)float_from_bits((int32_t)bits) : real_from_bits(bits);
    return key < 0 ? -magnitude : magnitude;
}

DEVICE uint64_t f64_from_key(int depth, int64_t key)
{
    return depth < DEPTH_F32 ? f64_from_integer(integer_tally(key))
                             : f64_from_real(real_from_key(depth, key));
}

DEVICE real real_from_tally(int term, int depth, tally total)
{
    if (term == TERM_PEAK)
        return depth < DEPTH_F32 ? (real)total.low : real_from_key(depth, total.low);
    return adds_reals(term, depth) ? real_from_bits(total.low)
                                   : real_from_f64(f64_from_integer(total));
}

DEVICE uint64_t f64_from_tally(int term, int depth, tally total)
{
    if (term == TERM_PEAK)
        return f64_from_key(depth, total.low);
    return adds_reals(term, depth) ? f64_from_real(real_from_bits(total.low))
                                   : f64_from_integer(total);
}

DEVICE real mean_of(int depth, tally sum, int64_t count)
{
    // A float cannot hold a large sum, but the whole part of the quotient is found without one.
    if (!HAS_F64 && depth < DEPTH_S32) {
        const int64_t whole = sum.low / count;
        return (real)whole + (real)(sum.low - whole * count) / (real)count;
    }
    return real_from_tally(TERM_VALUE, depth, sum) / (real)count;
}

DEVICE real deviation_of(int depth, tally sum, tally squares, int64_t count)
{
    real mean = mean_of(depth, sum, count);
    real mean_square = real_from_tally(TERM_SQUARE, depth, squares) / (real)count;
    if (depth < DEPTH_S32 && count >> 33 == 0) {
        // About a whole number near the mean the sums are still exact, and nothing cancels.
        const int64_t origin = int_from_float((float)mean), rest = sum.low - origin * count;
        mean = (real)rest / (real)count;
        mean_square =
            (real)((uint64_t)squares.low - (uint64_t)origin * (uint64_t)(sum.low + rest)) /
            (real)count;
    }
    const real variance = mean_square - mean * mean;
    return variance < 0 ? 0 : sqrt(variance);
}

DEVICE void finish_places(int depth, tally least, tally greatest, int width, GLOBAL uint64_t *dst)
{
    const bool found = least.low != NO_KEY;
    dst[0] = found ? f64_from_key(depth, -least.low) : 0;
    dst[1] = found ? f64_from_key(depth, greatest.low) : 0;
    for (int i = 0; i < 2; i++) {
        const int64_t pixel = i ? greatest.high : least.high, y = pixel / width;
        dst[2 + 2 * i] = f64_from_integer(integer_tally(found ? pixel - y * width : -1));
        dst[3 + 2 * i] = f64_from_integer(integer_tally(found ? y : -1));
    }
}

// Writes what one channel has in dst, or all of dst if channels are pooled and `channel` is 0.
// `count` is of the selected pixels.
DEVICE void finish_channel(recipe r, int depth, tally first, tally second, int64_t count, int width,
                           int channels, int channel, GLOBAL uint64_t *dst)
{
    if (r.finish == FINISH_PLACES) {
        finish_places(depth, first, second, width, dst);
        return;
    }
    if (!divides_by_count(r) && !r.takes_root && r.finish != FINISH_RELATIVE) {
        dst[channel] = f64_from_tally(r.first, depth, first);
        return;
    }
    real result = real_from_tally(r.first, depth, first);
    if (r.takes_root)
        result = sqrt(result);
    if (r.finish == FINISH_RELATIVE) {
        const real of_b = real_from_tally(r.second, depth, second);
        result /= (r.takes_root ? sqrt(of_b) : of_b) + (real)2.220446049250313e-16F;  // 2^-52.
    }
    if (divides_by_count(r))
        result = count ? mean_of(depth, first, count) : 0;
    dst[channel] = f64_from_real(result);
    if (r.finish == FINISH_DEVIATION)
        dst[channels + channel] =
            count ? f64_from_real(deviation_of(depth, first, second, count)) : 0;
}

#endif
