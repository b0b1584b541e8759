// A kernel's elements: their types, rounding and storing. A sample is WIDTH elements of a pixel,
// and a thread takes COUNT at a time. ALIGNED says that src's rows are whole words apart, and that
// dst's rows and any pixels of four bytes start on words.
#ifndef FOV_OPS_WARP_ELEMENTS_GPU_H
#define FOV_OPS_WARP_ELEMENTS_GPU_H

#include "gpu/depth.h"
#include "ops/warp/position.h"

#define COUNT (RUN * ROWS)
#define TAPS TAPS_OF(FILTER)
#define IS_U8 (DEPTH == DEPTH_U8)
#define WIDTH (CHANNELS + !CHANNELS)

#if FILTER == FILTER_PICK && DEPTH == DEPTH_F64
typedef uint64_t element;  // Needs no doubles.
#else
typedef TYPE_OF(DEPTH) element;
#endif

#define BLENDS_DOUBLES (FILTER != FILTER_PICK && DEPTH == DEPTH_F64)
#if BLENDS_DOUBLES
typedef double real;
#define element_of_bits(bits) double_from_bits(bits)
#elif DEPTH == DEPTH_F32
typedef float real;
#define element_of_bits(bits) float_from_bits((int32_t)(bits))
#else
typedef float real;
#define element_of_bits(bits) ((element)(bits))
#endif
#define real_of(value) ((real)(value))

#include "ops/warp/blend.h"

// A result. Of a byte only the low 8 bits count.
#if IS_U8
typedef uint32_t result;
#else
typedef element result;
#endif

#if defined(__CUDACC_RTC__)
#define add_rounder_down(value) __fadd_rd(value, ROUNDER)
#define bytes_from(low, high, skew) __funnelshift_r(low, high, 8 * (skew))
#else
#define add_rounder_down(value) (floorf(value) + ROUNDER)
#define bytes_from(low, high, skew) (uint32_t)(((uint64_t)(high) << 32 | (low)) >> 8 * ((skew)&3))
#endif

// CUDA multiplies subnormals at full speed, so a byte's bits serve as a float with no conversion.
// Scaling by powers of two changes no rounding.
#if IS_U8 && defined(__CUDACC_RTC__)
#define tap_of(value) float_from_bits((int32_t)(value))
#define TAP_GAIN 8.507059173023462e37F  // 2^126.
#define SUM_GAIN 8388608.0F             // With that, 2^149.
#else
#define tap_of(value) ((real)(value))
#define TAP_GAIN 1.0F
#define SUM_GAIN 1.0F
#endif

DEVICE result finish(real sum)
{
#if IS_U8
    if (ON_GRID && FILTER != FILTER_BICUBIC)
        sum += TIES_UP / SUM_GAIN;
    if (TAPS > 2)
        sum = float_within(sum, 0.0F, 255 / SUM_GAIN);
    return (uint32_t)bits_from_float(fmaf(sum, SUM_GAIN, ROUNDER));
#elif BLENDS_DOUBLES || FILTER == FILTER_PICK
    return (element)sum;
#else
    return SATURATE(DEPTH, float, sum);
#endif
}

DEVICE void store_run(GLOBAL uint8_t *to, const result *results)
{
#if IS_U8 && RUN * WIDTH % 4 == 0
    if (ALIGNED || ((int)(size_t)to & 3) == 0) {
        uint32_t words[RUN * WIDTH / 4];
        UNROLL
        for (int i = 0; i < RUN * WIDTH; i += 4)
            words[i / 4] = join_halves(join_bytes(results[i], results[i + 1]),
                                       join_bytes(results[i + 2], results[i + 3]));
        UNROLL
        for (int i = 0; i < RUN * WIDTH / 4; i++)
            ((GLOBAL uint32_t *)to)[i] = words[i];
        return;
    }
#endif
    UNROLL
    for (int i = 0; i < RUN * WIDTH; i++)
        ((GLOBAL element *)to)[i] = (element)results[i];
}

DEVICE void load_fill(const warp_job *job, int channel, result *fill)
{
    UNROLL
    for (int c = 0; c < WIDTH; c++) {
        uint64_t bits = job->fill[0];
        UNROLL
        for (int i = 1; i < 4; i++) {
            const uint64_t other = job->fill[i];
            bits = (channel + c) % 4 == i ? other : bits;
        }
        fill[c] = element_of_bits(bits);
    }
}

#endif
