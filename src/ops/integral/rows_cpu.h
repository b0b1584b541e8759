// The CPU's loops over a strip of a row. A vi holds sums of any depth here, as bits.
#ifndef FOV_OPS_INTEGRAL_ROWS_CPU_H
#define FOV_OPS_INTEGRAL_ROWS_CPU_H

#include "ops/integral/integral.h"
#include "simd/byte_pairs.h"
#include "simd/bytes.h"
#include "simd/doubles.h"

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

// Adds LANES elements, or their squares, to as many sums.
INLINE void add_terms(fov_depth source, fov_depth sum, bool squares, const uint8_t *from,
                      uint8_t *sums)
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
            terms[half] = (vi)v_f64_of_half(value, source == FOV_F32, half);
    }
    for (int i = 0; i < depth_bytes(sum) / 4; i++) {
        if (sum == FOV_F64 && squares)
            terms[i] = (vi)((v_f64)terms[i] * (v_f64)terms[i]);
        vi_store_bytes(sums + i * VECTOR,
                       add_sums(sum, vi_load_bytes(sums + i * VECTOR), terms[i]));
    }
}

// sums has room up to a multiple of LANES.
INLINE void add_row_as(fov_depth source, fov_depth sum, bool squares, const uint8_t *from,
                       int64_t count, uint8_t *sums)
{
    int64_t i = 0;
#pragma GCC unroll 4
    for (; i + LANES <= count; i += LANES)
        add_terms(source, sum, squares, from + i * depth_bytes(source),
                  sums + i * depth_bytes(sum));
    if (i < count) {
        double rest[LANES] = {0};
        memcpy(rest, from + i * depth_bytes(source), (size_t)((count - i) * depth_bytes(source)));
        add_terms(source, sum, squares, (const uint8_t *)rest, sums + i * depth_bytes(sum));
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

static add_row_fn *choose_add_row(fov_depth source, fov_depth sum)
{
#define NAME_ADD_ROW(source, sum) [FOV_##source][FOV_##sum - FOV_S32] = add_row_##source##_##sum,
    static add_row_fn *const loops[FOV_DEPTH_COUNT][3] = {EACH_DEPTH_PAIR(NAME_ADD_ROW)};
    return loops[source][sum - FOV_S32];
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
    uint8_t *above;
    const uint8_t *band;
    uint8_t *carries;  // For each channel, the sum to the left. It is brought up to date.
    uint8_t *to;
    int runs, channels;
    const uint8_t *bytes;  // The source's, for scan_bytes.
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
    UNROLL
    for (int level = words / 2; level < __builtin_ctz(LANES); level++) {
        const int span = 1 << level;
        const vi partner = (PARTNER_AT_SPAN(lane, span) - (~lane & (words - 1))) & (LANES - 1);
        const vi adds = ADDS_AT_SPAN(lane, span) != 0;
        value =
            add_sums(sum, value, fixed_permute(value, (partner & adds) | (lane & ~adds)) & adds);
    }
    return value;
}

INLINE void scan_plane(fov_depth sum, const scan_strip *strip)
{
    const int words = (int)depth_bytes(sum) / 4, count = RUN_PIXELS * words / LANES;
    const uint8_t *const above = strip->above, *const band = strip->band;
    uint8_t *const to = strip->to;
    vi carry = vi_load_bytes(strip->carries);
    for (int64_t x = 0, end = strip->runs * RUN_PIXELS; x < end; x += RUN_PIXELS) {
        const int64_t at = x * depth_bytes(sum);
        vi run[2 * RUN_PIXELS / LANES];
        UNROLL
        for (int i = 0; i < count; i++)
            run[i] = scan_vector(sum, add_sums(sum, vi_load_bytes(above + at + i * VECTOR),
                                               vi_load_bytes(band + at + i * VECTOR)));
        UNROLL
        for (int level = 0; level < __builtin_ctz(count); level++) {
            UNROLL
            for (int i = 0; i < count; i++)
                if (ADDS_AT_SPAN(i, 1 << level))
                    run[i] = add_sums(sum, run[i],
                                      spread_last(run[PARTNER_AT_SPAN(i, 1 << level)], words));
        }
        UNROLL
        for (int i = 0; i < count; i++)
            vi_store_bytes(to + at + i * VECTOR, add_sums(sum, carry, run[i]));
        carry = add_sums(sum, carry, spread_last(run[count - 1], words));
    }
    vi_store_bytes(strip->carries, carry);
}

// For each of LANES bytes, the sum of those up to it, or of their squares.
INLINE vi sums_so_far(const uint8_t *bytes, bool squares)
{
    if (squares || PIECES == 1) {
        const vi value = vi_load_u8(bytes);
        return scan_vector(FOV_S32, squares ? value * value : value);
    }
    v_u16 pairs = {0};
    UNROLL
    for (int first = 0; first < LANES; first += 4) {
        const vi lane = vi_count_from(-first);
        const vi counted = ((lane >= 0) & 1) | ((lane >= 1) & 1 << 8) | ((lane >= 2) & 1 << 16) |
                           ((lane >= 3) & 1 << 24);
        int32_t four;
        memcpy(&four, bytes + first, sizeof four);
        pairs += v_u16_dot_bytes(vi_set(four), counted);
    }
    return vi_dot_pairs((vi)pairs, vi_set(0x00010001));
}

// For a plane of bytes whose runs have exact sums, so that order counts only between runs. Scanning
// the bytes costs less than scanning sums, so `above` is kept scanned, in groups of LANES.
INLINE void scan_bytes(fov_depth sum, bool squares, const scan_strip *strip)
{
    const uint8_t *bytes = strip->bytes, *const end = bytes + strip->runs * RUN_PIXELS;
    uint8_t *above = strip->above, *to = strip->to;
    vi carry = vi_load_bytes(strip->carries);
    while (bytes < end) {
        vi before = {0};  // In this run.
        UNROLL
        for (int i = 0; i < RUN_PIXELS; i += LANES, bytes += LANES, above += VECTOR, to += VECTOR) {
            vi value = add_sums(FOV_S32, sums_so_far(bytes, squares), vi_load_bytes(above));
            vi_store_bytes(above, value);
            value = add_sums(FOV_S32, value, before);
            vi_store_bytes(to,
                           add_sums(sum, carry, sum == FOV_F32 ? (vi)vf_from_int(value) : value));
            __asm__("" ::: "memory");  // Reading the last back costs less than a shuffle.
            before = add_sums(FOV_S32, before, vi_repeat(FOV_S32, above + VECTOR - 4));
        }
        carry = add_sums(sum, carry, sum == FOV_F32 ? (vi)vf_from_int(before) : before);
    }
    vi_store_bytes(strip->carries, carry);
}

static void scan_bytes_S32(const scan_strip *strip)
{
    if (strip->squares)
        scan_bytes(FOV_S32, true, strip);
    else
        scan_bytes(FOV_S32, false, strip);
}

static void scan_bytes_F32(const scan_strip *strip)
{
    scan_bytes(FOV_F32, false, strip);
}

// Turns column sums into what scan_bytes keeps.
static void scan_groups(uint8_t *above, int64_t bytes)
{
    for (int64_t i = 0; i < bytes; i += VECTOR)
        vi_store_bytes(above + i, scan_vector(FOV_S32, vi_load_bytes(above + i)));
}

// For a plane of exact sums. Each is the one a vector before, plus the columns in between, which
// are integers. Zeros lie before the first.
static void scan_to_doubles(const scan_strip *strip)
{
    const int32_t *const above = (const int32_t *)strip->above;
    uint8_t *const to = strip->to;
    v_f64 before = (v_f64)vi_load_bytes(strip->carries);
    for (int64_t x = 0, end = strip->runs * RUN_PIXELS; x < end; x += LANES) {
        vi between = vi_load(above + x);
        UNROLL
        for (int i = 1; i < LANES / 2; i++)
            between = add_sums(FOV_S32, between, vi_load(above + x - i));
        const v_f64 low = v_f64_of_half(between, false, 0), high = v_f64_of_half(between, false, 1);
        vi_store_bytes(to + 8 * x, (vi)(before + low));
        before += low + high;
        vi_store_bytes(to + 8 * x + VECTOR, (vi)before);
    }
    vi_store_bytes(strip->carries, (vi)before);
}

// Integers may be added in any order, so these have no bands and no tree. Slices are as below.
static void scan_integers(const scan_strip *strip)
{
    typedef uint32_t slice __attribute__((vector_size(SLICE * 4), aligned(1), may_alias));
    const int64_t pixel = 4 * (int64_t)strip->channels;
    for (int which = (strip->channels - 1) / SLICE; which >= 0; which--) {
        const uint8_t *const above = strip->above + which * sizeof(slice);
        uint8_t *const to = strip->to + which * sizeof(slice);
        slice carry = ((slice *)strip->carries)[which];
        for (int64_t at = 0, end = strip->runs * RUN_PIXELS * pixel; at < end;) {
            UNROLL
            for (int i = 0; i < RUN_PIXELS; i++, at += pixel) {
                __asm__("" : "+r"(at));  // Or the compiler keeps an offset for each pixel.
                *(slice *)(to + at) = carry += *(const slice *)(above + at);
            }
        }
        ((slice *)strip->carries)[which] = carry;
    }
}

// With several channels, a vector is a slice of one pixel. A slice that is cut short spills into
// the next pixel, so the first slice goes last.
#define DEFINE_SCANS(sum, type)                                                                    \
    static void scan_plane_##sum(const scan_strip *strip)                                          \
    {                                                                                              \
        scan_plane(FOV_##sum, strip);                                                              \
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
                UNROLL                                                                             \
                for (int i = 0; i < RUN_PIXELS; i++)                                               \
                    run[i] = *(const slice *)(above + at + i * pixel) +                            \
                             *(const slice *)(band + at + i * pixel);                              \
                SCAN_RUN(run)                                                                      \
                UNROLL                                                                             \
                for (int i = 0; i < RUN_PIXELS; i++)                                               \
                    *(slice *)(to + at + i * pixel) = carry + run[i];                              \
                carry += run[RUN_PIXELS - 1];                                                      \
            }                                                                                      \
            ((slice *)strip->carries)[which] = carry;                                              \
        }                                                                                          \
    }
DEFINE_SCANS(F32, float)
DEFINE_SCANS(F64, double)

typedef void scan_fn(const scan_strip *strip);

typedef struct scan_method {
    scan_fn *scan;
    fov_depth columns;  // The depth of their sums. s32 has no bands: rows go straight to `above`.
    bool takes_bytes;
} scan_method;

static scan_method choose_scan(const integral_plan *plan)
{
    const bool is_plane = plan->src->channels == 1,
               of_bytes = is_plane && plan->src->depth == FOV_U8;
    const double column = (plan->squares ? 255.0 * 255 : 255) * plan->src->height;
    switch (plan->dst->depth) {
    case FOV_S32:
        return (scan_method){is_plane ? scan_bytes_S32 : scan_integers, FOV_S32, is_plane};
    case FOV_F32:
        if (of_bytes && !plan->squares && column * RUN_PIXELS <= 0x1p24)
            return (scan_method){scan_bytes_F32, FOV_S32, true};
        return (scan_method){is_plane ? scan_plane_F32 : scan_pixels_F32, FOV_F32};
    default:
        if (of_bytes && column * LANES / 2 <= INT32_MAX && column * plan->src->width <= 0x1p53)
            return (scan_method){scan_to_doubles, FOV_S32};
        return (scan_method){is_plane ? scan_plane_F64 : scan_pixels_F64, FOV_F64};
    }
}

#endif
