// Packing a kernel's results into words.
#ifndef FOV_OPS_COLOR_STORES_H
#define FOV_OPS_COLOR_STORES_H

#include "gpu/words.h"
#include "ops/color/lanes.h"

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 720
#define PACKS_AND_SATURATES 1  // Which is quicker than packing alone.
#else
#define PACKS_AND_SATURATES 0
#endif

#define STAYS_IN_RANGE(method)                                                                     \
    ((method) == METHOD_GRAY || (method) == METHOD_TO_HSV || (method) == METHOD_FROM_HSV ||        \
     (method) == METHOD_FROM_HLS || (method) == METHOD_FROM_LAB || (method) == METHOD_FROM_LUV)
#define SATURATES(method)                                                                          \
    ((method) != METHOD_REORDER && (PACKS_AND_SATURATES || !STAYS_IN_RANGE(method)))

DEVICE uint32_t joined_bytes(const vi *four, bool saturates)
{
    if (!saturates)
        return join_halves(join_bytes(four[0], four[1]), join_bytes(four[2], four[3]));
#if PACKS_AND_SATURATES
    uint32_t word;
    asm("{ .reg .b32 high; cvt.pack.sat.u8.s32.b32 high, %4, %3, 0;"
        "cvt.pack.sat.u8.s32.b32 %0, %2, %1, high; }"
        : "=r"(word)
        : "r"(four[0]), "r"(four[1]), "r"(four[2]), "r"(four[3]));
    return word;
#else
    return join_halves(join_bytes(clamped(four[0], 255), clamped(four[1], 255)),
                       join_bytes(clamped(four[2], 255), clamped(four[3], 255)));
#endif
}

#endif
