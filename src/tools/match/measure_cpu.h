// The distance between two descriptors on the CPU, as metric.h defines it.
#ifndef FOV_MATCH_MEASURE_CPU_H
#define FOV_MATCH_MEASURE_CPU_H

#include "simd/simd.h"
#include "tools/match/metric.h"

INLINE float sum_of_floats(bool squares, const float *a, const float *b, int length)
{
    typedef float quarter __attribute__((vector_size(16)));
    enum {
        VECTORS = PARTIAL_SUMS / LANES
    };
    union {
        vf vectors[VECTORS];
        quarter quarters[4];
    } sums = {0};
    for (int i = 0; i + PARTIAL_SUMS <= length; i += PARTIAL_SUMS) {
        UNROLL
        for (int v = 0; v < VECTORS; v++) {
            const vf gaps = vf_load(a + i + v * LANES) - vf_load(b + i + v * LANES);
            sums.vectors[v] += squares ? gaps * gaps : vf_abs(gaps);
        }
    }
    // TOTAL_OF_PARTIALS, with its four quarters side by side.
    const quarter all = sums.quarters[0] + sums.quarters[1] + sums.quarters[2] + sums.quarters[3];
    return add_last_terms((all[0] + all[2]) + (all[1] + all[3]), squares, a, b, length);
}

INLINE int64_t sum_of_bytes(bool squares, const uint8_t *a, const uint8_t *b, int length)
{
    enum {
        WITHIN_32_BITS = 1 << 15
    };
    int64_t total = 0;
    for (int first = 0; first < length; first += WITHIN_32_BITS) {
        int32_t sum = 0;
        for (int i = first; i < MIN_OF(first + WITHIN_32_BITS, length); i++) {
            const int16_t gap = (int16_t)(a[i] - b[i]);
            sum += squares ? gap * gap : __builtin_abs(a[i] - b[i]);
        }
        total += sum;
    }
    return total;
}

INLINE int count_differing(bool pairs, uint64_t bits)
{
    return __builtin_popcountll(pairs ? (bits | bits >> 1) & 0x5555555555555555 : bits);
}

INLINE int sum_of_bits(bool pairs, const uint8_t *a, const uint8_t *b, int length)
{
    int sum = 0, i = 0;
    for (uint64_t x, y; i + 8 <= length; i += 8) {
        memcpy(&x, a + i, 8);
        memcpy(&y, b + i, 8);
        sum += count_differing(pairs, x ^ y);
    }
    for (; i < length; i++)
        sum += count_differing(pairs, a[i] ^ b[i]);
    return sum;
}

INLINE float measure(match_metric metric, const uint8_t *a, const uint8_t *b)
{
    const int length = metric.length;
    if (counts_bits(metric))
        return (float)(metric.norm == NORM_HAMMING ? sum_of_bits(false, a, b, length)
                                                   : sum_of_bits(true, a, b, length));
    const float *x = (const void *)a, *y = (const void *)b;
    if (metric.norm == NORM_L1)
        return metric.is_float ? sum_of_floats(false, x, y, length)
                               : (float)sum_of_bytes(false, a, b, length);
    return distance_of_sum(metric, metric.is_float ? sum_of_floats(true, x, y, length)
                                                   : (float)sum_of_bytes(true, a, b, length));
}

#endif
