// The CPU's loops over a strip of a row. A vi holds sums of any depth here, as bits.
#ifndef FOV_OPS_INTEGRAL_ROWS_CPU_H
#define FOV_OPS_INTEGRAL_ROWS_CPU_H

#include "ops/integral/integral.h"
#include "simd/elements.h"
#include "simd/simd.h"

enum {
    VECTOR = sizeof(vi),
    SLICE = 4  // Channels that are scanned together.
};

INLINE vi add_sums(fov_depth sum, vi a, vi b)
{
    return sum == FOV_S32   ? (vi)((v_u32)a + (v_u32)b)
           : sum == FOV_F32 ? (vi)((vf)a + (vf)b)
                            : (vi)((v_f64)a + (v_f64)b);
}

// The low or high half of a vector of floats or integers.
INLINE vi doubles_of_half(vi value, bool is_float, int half)
{
#if defined(FOV_FOR_AVX512)
    const __m256 part =
        half ? _mm512_extractf32x8_ps((vf)value, 1) : _mm512_castps512_ps256((vf)value);
    return (vi)(is_float ? _mm512_cvtps_pd(part) : _mm512_cvtepi32_pd((__m256i)part));
#elif defined(FOV_FOR_AVX2)
    const __m128 part =
        half ? _mm256_extractf128_ps((vf)value, 1) : _mm256_castps256_ps128((vf)value);
    return (vi)(is_float ? _mm256_cvtps_pd(part) : _mm256_cvtepi32_pd((__m128i)part));
#else
    const int at = 2 * half;
    return (vi)(is_float ? (v_f64){((vf)value)[at], ((vf)value)[at + 1]}
                         : (v_f64){value[at], value[at + 1]});
#endif
}

// Adds LANES elements, or their squares, to as many sums, which it also gives.
INLINE void add_terms(fov_depth source, fov_depth sum, bool squares, const uint8_t *from,
                      uint8_t *sums, vi *added)
{
    vi terms[2];
    if (sum == FOV_S32) {
        const vi value = vi_load_u8(from);
        terms[0] = squares ? value * value : value;
    } else if (sum == FOV_F32) {
        const vf value = vf_load_as(source, from);
        terms[0] = (vi)(squares ? value * value : value);
    } else if (source == FOV_F64) {
        terms[0] = vi_load_bytes(from);
        terms[1] = vi_load_bytes(from + VECTOR);
    } else {
        const vi value = source == FOV_F32 ? vi_load_bytes(from) : vi_load_as(source, from);
        for (int half = 0; half < 2; half++)
            terms[half] = doubles_of_half(value, source == FOV_F32, half);
    }
    for (int i = 0; i < depth_bytes(sum) / 4; i++) {
        if (sum == FOV_F64 && squares)
            terms[i] = (vi)((v_f64)terms[i] * (v_f64)terms[i]);
        added[i] = add_sums(sum, vi_load_bytes(sums + i * VECTOR), terms[i]);
        vi_store_bytes(sums + i * VECTOR, added[i]);
    }
}

// sums has room up to a multiple of LANES.
INLINE void add_row_as(fov_depth source, fov_depth sum, bool squares, const uint8_t *from,
                       int64_t count, uint8_t *sums)
{
    vi unused[2];
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        add_terms(source, sum, squares, from + i * depth_bytes(source), sums + i * depth_bytes(sum),
                  unused);
    if (i < count) {
        double rest[LANES] = {0};
        memcpy(rest, from + i * depth_bytes(source), (size_t)((count - i) * depth_bytes(source)));
        add_terms(source, sum, squares, (const uint8_t *)rest, sums + i * depth_bytes(sum), unused);
    }
}

typedef void add_row_fn(bool squares, const uint8_t *from, int64_t count, uint8_t *sums);

#define EACH_DEPTH_PAIR(X)                                                                         \
    X(U8, S32) X(U8, F32) X(U8, F64) X(U16, F64) X(S16, F64) X(F32, F32) X(F32, F64) X(F64, F64)

#define DEFINE_ADD_ROW(source, sum)                                                                \
    static void add_row_##source##_##sum(bool squares, const uint8_t *from, int64_t count,         \
                                         uint8_t *sums)                                            \
    {                                                                                              \
        if (squares)                                                                               \
            add_row_as(FOV_##source, FOV_##sum, true, from, count, sums);                          \
        else                                                                                       \
            add_row_as(FOV_##source, FOV_##sum, false, from, count, sums);                         \
    }
EACH_DEPTH_PAIR(DEFINE_ADD_ROW)

static add_row_fn *choose_add_row(const integral_plan *plan)
{
#define NAME_ADD_ROW(source, sum) [FOV_##source][FOV_##sum - FOV_S32] = add_row_##source##_##sum,
    static add_row_fn *const loops[FOV_DEPTH_COUNT][3] = {EACH_DEPTH_PAIR(NAME_ADD_ROW)};
    return loops[plan->src->depth][plan->dst->depth - FOV_S32];
}

// Adds a band's totals to the sums above it, and clears them. Both are whole vectors.
static void close_band(fov_depth sum, uint8_t *above, uint8_t *band, int64_t bytes)
{
    for (int64_t i = 0; i < bytes; i += VECTOR) {
        vi_store_bytes(above + i, add_sums(sum, vi_load_bytes(above + i), vi_load_bytes(band + i)));
        vi_store_bytes(band + i, vi_set(0));
    }
}

// Whole runs of a row's column sums, each of which is above + band.
typedef struct scan_strip {
    const uint8_t *above;
    uint8_t *band;
    uint8_t *carries;  // For each channel, the sum to the left. It is brought up to date.
    uint8_t *to;
    int runs, channels;
    const uint8_t *bytes;  // To be added to band first. May be NULL.
    bool squares;
} scan_strip;

// For constant lanes. GCC then picks a cheaper shuffle where one will do, as Clang does unasked.
INLINE vi fixed_permute(vi value, vi lanes)
{
#if defined(__clang__)
    return (vi)vf_permute((vf)value, lanes);
#else
    return __builtin_shuffle(value, lanes);
#endif
}

// `words` is an element's size in lanes.
INLINE vi spread_last(vi value, int words)
{
    return fixed_permute(value, LANES - words + (vi_count_from(0) & (words - 1)));
}

// Adding 0 where an element has no partner changes nothing, since no sum is ever -0.
INLINE vi scan_vector(fov_depth sum, vi value)
{
    const int words = (int)depth_bytes(sum) / 4;
    const vi lane = vi_count_from(0);
    UNROLL_FULLY
    for (int level = words / 2; level < __builtin_ctz(LANES); level++) {
        const int span = 1 << level;
        const vi partner = (PARTNER_AT_SPAN(lane, span) - (~lane & (words - 1))) & (LANES - 1);
        const vi adds = ADDS_AT_SPAN(lane, span) != 0;
        value =
            add_sums(sum, value, fixed_permute(value, (partner & adds) | (lane & ~adds)) & adds);
    }
    return value;
}

INLINE void scan_plane(fov_depth sum, bool adds, bool squares, const scan_strip *strip)
{
    const int words = (int)depth_bytes(sum) / 4, count = RUN_PIXELS * words / LANES;
    const uint8_t *const above = strip->above, *const bytes = strip->bytes;
    uint8_t *const band = strip->band, *const to = strip->to;
    vi carry = vi_load_bytes(strip->carries);
    for (int64_t x = 0, end = strip->runs * RUN_PIXELS; x < end; x += RUN_PIXELS) {
        const int64_t at = x * depth_bytes(sum);
        vi run[2 * RUN_PIXELS / LANES];
        UNROLL_FULLY
        for (int i = 0; i < adds * count; i += words)
            add_terms(FOV_U8, sum, squares, bytes + x + i / words * LANES, band + at + i * VECTOR,
                      run + i);
        UNROLL_FULLY
        for (int i = 0; i < count; i++)
            run[i] =
                scan_vector(sum, add_sums(sum, vi_load_bytes(above + at + i * VECTOR),
                                          adds ? run[i] : vi_load_bytes(band + at + i * VECTOR)));
        UNROLL_FULLY
        for (int level = 0; level < __builtin_ctz(count); level++) {
            UNROLL_FULLY
            for (int i = 0; i < count; i++)
                if (ADDS_AT_SPAN(i, 1 << level))
                    run[i] = add_sums(sum, run[i],
                                      spread_last(run[PARTNER_AT_SPAN(i, 1 << level)], words));
        }
        UNROLL_FULLY
        for (int i = 0; i < count; i++)
            vi_store_bytes(to + at + i * VECTOR, add_sums(sum, carry, run[i]));
        carry = add_sums(sum, carry, spread_last(run[count - 1], words));
    }
    vi_store_bytes(strip->carries, carry);
}

// For each lane of a vector that comes `skipped` others later, the last one that has its channel.
INLINE vi last_of_channel(vi value, int channels, int skipped)
{
    return (vi)vf_permute((vf)value, LANES - channels + vi_count_from(skipped * LANES) % channels);
}

// Integers may be added in any order, so a few channels of them are scanned as they lie: each lane
// adds the lanes 1, 2 and 4 pixels before it.
INLINE void scan_integers_of(int channels, const scan_strip *strip)
{
    const uint8_t *const above = strip->above, *const bytes = strip->bytes;
    uint8_t *const band = strip->band, *const to = strip->to;
    const bool squares = strip->squares;
    const vi lane = vi_count_from(0);
    vi before = vi_load_bytes(strip->carries);  // The last vector of the pixels before these LANES.
    for (int first = 0, end = strip->runs * RUN_PIXELS * channels; first < end;
         first += LANES * channels) {
        vi local = {0}, result = {0};
        UNROLL_FULLY
        for (int i = 0; i < channels; i++) {
            const int element = first + i * LANES, at = 4 * element;
            vi value = vi_load_bytes(band + at);
            if (bytes)
                add_terms(FOV_U8, FOV_S32, squares, bytes + element, band + at, &value);
            value = add_sums(FOV_S32, value, vi_load_bytes(above + at));
            UNROLL_FULLY
            for (int level = 0; level < __builtin_ctz(LANES / 2); level++) {
                const vi earlier = lane - (channels << level);
                value = add_sums(FOV_S32, value,
                                 (vi)vf_permute((vf)value, earlier & (LANES - 1)) & (earlier >= 0));
            }
            local = i ? add_sums(FOV_S32, value, last_of_channel(local, channels, 0)) : value;
            result = add_sums(FOV_S32, local, last_of_channel(before, channels, i));
            vi_store_bytes(to + at, result);
        }
        before = result;
    }
    vi_store_bytes(strip->carries, before);
}

static void scan_integers(const scan_strip *strip)
{
    switch (strip->channels) {
    case 2: scan_integers_of(2, strip); break;
    case 3: scan_integers_of(3, strip); break;
    default: scan_integers_of(4, strip); break;
    }
}

// With several channels, a vector is a slice of one pixel. A slice that is cut short spills into
// the next pixel, so the first slice goes last.
#define DEFINE_SCANS(sum, type)                                                                    \
    static void scan_plane_##sum(const scan_strip *strip)                                          \
    {                                                                                              \
        if (!strip->bytes)                                                                         \
            scan_plane(FOV_##sum, false, false, strip);                                            \
        else if (strip->squares)                                                                   \
            scan_plane(FOV_##sum, true, true, strip);                                              \
        else                                                                                       \
            scan_plane(FOV_##sum, true, false, strip);                                             \
    }                                                                                              \
                                                                                                   \
    static void scan_pixels_##sum(const scan_strip *strip)                                         \
    {                                                                                              \
        typedef type slice                                                                         \
            __attribute__((vector_size(SLICE * sizeof(type)), aligned(1), may_alias));             \
        const uint8_t *const above = strip->above, *const band = strip->band;                      \
        uint8_t *const to = strip->to;                                                             \
        const int64_t pixel = strip->channels * (int64_t)sizeof(type);                             \
        const int64_t end = strip->runs * RUN_PIXELS * pixel;                                      \
        for (int which = (strip->channels - 1) / SLICE; which >= 0; which--) {                     \
            slice carry = ((slice *)strip->carries)[which];                                        \
            for (int64_t at = which * (int64_t)sizeof carry; at < end; at += RUN_PIXELS * pixel) { \
                slice run[RUN_PIXELS];                                                             \
                UNROLL_FULLY                                                                       \
                for (int i = 0; i < RUN_PIXELS; i++)                                               \
                    run[i] = *(const slice *)(above + at + i * pixel) +                            \
                             *(const slice *)(band + at + i * pixel);                              \
                SCAN_RUN(run)                                                                      \
                UNROLL_FULLY                                                                       \
                for (int i = 0; i < RUN_PIXELS; i++)                                               \
                    *(slice *)(to + at + i * pixel) = carry + run[i];                              \
                carry += run[RUN_PIXELS - 1];                                                      \
            }                                                                                      \
            ((slice *)strip->carries)[which] = carry;                                              \
        }                                                                                          \
    }
DEFINE_SCANS(S32, uint32_t)
DEFINE_SCANS(F32, float)
DEFINE_SCANS(F64, double)

typedef void scan_fn(const scan_strip *strip);

static scan_fn *choose_scan(const fov_image *dst)
{
    static scan_fn *const loops[][2] = {{scan_plane_S32, scan_pixels_S32},
                                        {scan_plane_F32, scan_pixels_F32},
                                        {scan_plane_F64, scan_pixels_F64}};
    if (dst->depth == FOV_S32 && dst->channels > 1 && dst->channels <= SLICE && LANES > SLICE)
        return scan_integers;
    return loops[dst->depth - FOV_S32][dst->channels > 1];
}

#endif
