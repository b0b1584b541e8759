// The sum of absolute differences of the four bytes of two words.
#ifndef FOV_GPU_GAPS_H
#define FOV_GPU_GAPS_H

#include "gpu/packed.h"

// NVIDIA's OpenCL takes PTX too, and every one of its GPUs has this instruction.
#if defined(__CUDACC_RTC__) || defined(__NV_CL_C_VERSION)

DEVICE uint32_t add_gaps_of_bytes(uint32_t a, uint32_t b, uint32_t sum)
{
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

#else

DEVICE uint32_t add_gaps_of_bytes(uint32_t a, uint32_t b, uint32_t sum)
{
    for (int at = 0; at < 32; at += 8)
        sum += abs((int)(a >> at & 255) - (int)(b >> at & 255));
    return sum;
}

#endif
#endif
