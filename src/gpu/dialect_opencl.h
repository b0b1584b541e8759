// The dialect as OpenCL C 1.2 reads it. See dialect.h.
#ifndef FOV_GPU_DIALECT_OPENCL_H
#define FOV_GPU_DIALECT_OPENCL_H

#pragma OPENCL FP_CONTRACT OFF
#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#define double double_is_not_on_this_device
#endif

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define ON_GPU 1
#define DEVICE static inline __attribute__((always_inline))
#define KERNEL(threads) __kernel void
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local

// A GPU needs unrolling to keep arrays in registers. For a CPU it only triples the compile time.
#if FOR_REAL_GPU
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

#define thread_x() ((int)get_local_id(0))
#define thread_y() ((int)get_local_id(1))
#define threads_x() ((int)get_local_size(0))
#define threads_y() ((int)get_local_size(1))
#define group_x() ((int)get_group_id(0))
#define group_y() ((int)get_group_id(1))
#define group_z() ((int)get_group_id(2))
#define groups_x() ((int)get_num_groups(0))
#define groups_y() ((int)get_num_groups(1))
#define groups_z() ((int)get_num_groups(2))
#define await_earlier_kernel() (void)0
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define add_atomically(pointer, value) atomic_add(pointer, value)
#define float_from_bits(bits) as_float((int)(bits))
#define bits_from_float(value) as_int((float)(value))
#define double_from_bits(bits) as_double((long)(bits))
#define bits_from_double(value) as_long((double)(value))
#define int_from_float(value) convert_int_sat_rte(value)
#define byte_of(word, which) ((word) >> 8 * (which)&0xff)
#define join_bytes(low, high) ((uint)(uchar)(low) | (uint)(uchar)(high) << 8)
#define join_halves(low, high) ((uint)(ushort)(low) | (uint)(high) << 16)
#define quotient_in_range(a, b) ((a) / (b))
#define leading_zeros_64(value) ((int)clz(value))

#define fabsf fabs
#define floorf floor
#define fmaf fma
#define fmaxf fmax
#define fminf fmin
#define rintf rint
#define sqrtf sqrt

DEVICE float float_from_half(uint16_t bits)
{
    return vload_half(0, (const half *)&bits);
}

DEVICE uint16_t half_from_float(float value)
{
    uint16_t bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
}

#endif
