// Keeping vector code in the order in which it is written.
#ifndef FOV_SIMD_ORDER_H
#define FOV_SIMD_ORDER_H

#include "simd/simd.h"

// Has the value in a register here. Compilers otherwise finish one chain of dependent operations
// before they start the next, and a processor does not look far enough ahead to overlap the two.
INLINE vf vf_now(vf value)
{
#if defined(__x86_64__)
    __asm__ volatile("" : "+v"(value));
#elif defined(__aarch64__)
    __asm__ volatile("" : "+w"(value));
#endif
    return value;
}

#endif
