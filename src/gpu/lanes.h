// The vectors of simd/simd.h as a GPU thread sees them: with one lane. Code written on them runs
// on every device. A comparison gives 1 here and -1 there, so masks only meet masks or a select.
#ifndef FOV_GPU_LANES_H
#define FOV_GPU_LANES_H

#include "gpu/dialect.h"

#if ON_GPU

#define LANES 1
typedef float vf;
typedef int32_t vi;

#define vf_load(from) (*(from))
#define vi_load(from) (*(from))
#define vf_store(to, value) (*(to) = (value))
#define vi_store(to, value) (*(to) = (value))
#define vf_set(value) ((float)(value))
#define vi_set(value) ((int32_t)(value))
#define vi_count_from(first) (first)
#define vf_from_bits(bits) float_from_bits(bits)
#define vi_from_bits(value) bits_from_float(value)
#define vf_from_int(value) ((float)(value))
#define vi_truncate(value) ((int32_t)(value))
#define vi_round(value) int_from_float(value)
#define vf_min(a, b) fminf(a, b)
#define vf_max(a, b) fmaxf(a, b)
#define vi_min(a, b) min(a, b)
#define vi_max(a, b) max(a, b)
#define vf_abs(value) fabsf(value)
#define vf_sqrt(value) sqrtf(value)
#define vf_select(mask, if_set, otherwise) ((mask) ? (if_set) : (otherwise))
#define vi_select(mask, if_set, otherwise) ((mask) ? (if_set) : (otherwise))
#define vf_permute(values, lane) ((void)(lane), values)
#define vf_gather(base, index) ((base)[index])

DEVICE void vf_gather_pair(GLOBAL const float *base, vi index, vf *first, vf *second)
{
    *first = base[index];
    *second = base[index + 1];
}

#else
#include "simd/simd.h"
#endif

#endif
