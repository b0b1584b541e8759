// The dialect as the host's C compiler reads it. See dialect.h.
#ifndef FOV_GPU_DIALECT_HOST_H
#define FOV_GPU_DIALECT_HOST_H

#include "core/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define ON_GPU 0
#define HAS_F64 1
#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL
#define add_atomically(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_RELAXED)
#define quotient_in_range(a, b) ((a) / (b))
#define UNROLL _Pragma("GCC unroll 64")

#endif
