// Arithmetic on the four unsigned bytes of a word. CUDA has an instruction for most of it.
#ifndef FOV_GPU_PACKED_H
#define FOV_GPU_PACKED_H

#include "gpu/dialect.h"

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 610

#define dot_of_bytes(a, b, sum) __dp4a((uint32_t)(a), (uint32_t)(b), (uint32_t)(sum))
#define dot_of_halves(a, b, sum) __dp2a_lo((uint32_t)(a), (uint32_t)(b), (uint32_t)(sum))
#define gaps_of_bytes(a, b) __vabsdiffu4(a, b)
#define pick_bytes(a, b, places) __byte_perm(a, b, places)

#else

DEVICE uint32_t dot_of_bytes(uint32_t a, uint32_t b, uint32_t sum)
{
    for (int at = 0; at < 32; at += 8)
        sum += (a >> at & 255) * (b >> at & 255);
    return sum;
}

// a's halves times b's two low bytes.
DEVICE uint32_t dot_of_halves(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + (a & 0xffff) * (b & 255) + (a >> 16) * (b >> 8 & 255);
}

DEVICE uint32_t gaps_of_bytes(uint32_t a, uint32_t b)
{
    uint32_t gaps = 0;
    for (int at = 0; at < 32; at += 8)
        gaps |= (uint32_t)abs((int)(a >> at & 255) - (int)(b >> at & 255)) << at;
    return gaps;
}

// Each of the four hexadecimal digits of `places` names a byte: 0 to 3 of a, or 4 to 7 of b.
DEVICE uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t places)
{
    uint32_t picked = 0;
    for (int i = 0; i < 4; i++) {
        const uint32_t place = places >> 4 * i & 7;
        picked |= ((place < 4 ? a : b) >> place % 4 * 8 & 255) << 8 * i;
    }
    return picked;
}

#endif

#if defined(__OPENCL_VERSION__)
#define max_of_halves(a, b) as_uint(max(as_ushort2((uint)(a)), as_ushort2((uint)(b))))
#define min_of_halves(a, b) as_uint(min(as_ushort2((uint)(a)), as_ushort2((uint)(b))))
#else
#define popcount(word) __popc(word)
#define max_of_halves(a, b) __vmaxu2(a, b)
#define min_of_halves(a, b) __vminu2(a, b)
#endif

// 1 in each byte that is not 0.
DEVICE uint32_t non_zero_bytes(uint32_t word)
{
    return (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7 & 0x01010101;
}

#endif
