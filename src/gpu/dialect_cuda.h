// The dialect as NVRTC reads it. See dialect.h.
#ifndef FOV_GPU_DIALECT_CUDA_H
#define FOV_GPU_DIALECT_CUDA_H

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

#define ON_GPU 1
#define DEVICE static __device__ __forceinline__
#define KERNEL(threads) extern "C" __global__ __launch_bounds__(threads) void
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define UNROLL _Pragma("unroll")
#define restrict __restrict__

#define thread_x() ((int)threadIdx.x)
#define thread_y() ((int)threadIdx.y)
#define threads_x() ((int)blockDim.x)
#define threads_y() ((int)blockDim.y)
#define group_x() ((int)blockIdx.x)
#define group_y() ((int)blockIdx.y)
#define group_z() ((int)blockIdx.z)
#define groups_x() ((int)gridDim.x)
#define groups_y() ((int)gridDim.y)
#define groups_z() ((int)gridDim.z)
#define group_barrier() __syncthreads()

// From Hopper on, a kernel is started while the one before it ends, which hides the gap between
// them. The compiler may move a load through a restrict pointer above the wait, but not above a
// branch on the clock that is read after it.
#if __CUDA_ARCH__ >= 900
#define await_earlier_kernel()                                                                     \
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");           \
    if (clock64() == -1)                                                                           \
    return
#else
#define await_earlier_kernel() (void)0
#endif

#define add_atomically(pointer, value) atomicAdd(pointer, value)
#define float_from_bits(bits) __int_as_float(bits)
#define bits_from_float(value) __float_as_int(value)
#define double_from_bits(bits) __longlong_as_double(bits)
#define bits_from_double(value) __double_as_longlong(value)
#define int_from_float(value) __float2int_rn(value)
#define byte_of(word, which) __byte_perm(word, 0, 0x4440 + (which))
#define join_bytes(low, high) __byte_perm(low, high, 0x0040)
#define join_halves(low, high) __byte_perm(low, high, 0x5410)
#define leading_zeros_64(value) __clzll(value)

// The compiler's own steps for a / b, without its test and its branch for extreme exponents.
DEVICE float quotient_in_range(float a, float b)
{
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
    inverse = fmaf(fmaf(-b, inverse, 1), inverse, inverse);
    const float guess = a * inverse;
    return fmaf(fmaf(-b, guess, a), inverse, guess);
}

DEVICE float float_from_half(uint16_t bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

DEVICE uint16_t half_from_float(float value)
{
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

#endif
