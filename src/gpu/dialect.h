// The kernel dialect: the C that NVRTC, OpenCL C 1.2 and the host's compiler all read alike.
//
//   DEVICE            an inlined function, on any of the three
//   KERNEL(threads)   an entry point, whose groups have at most that many threads
//   GLOBAL, LOCAL     what a pointer points into
//   SHARED            declares a group's memory, at the top of a kernel
//   ON_GPU            1 under NVRTC and OpenCL
//   HAS_F64, HAS_SHUFFLE, WARP   what the device has
//
// All three have float_from_half, half_from_float, float_from_bits, bits_from_float (and the last
// two for double), and int_from_float, which rounds half to even, saturates, and turns NaN into 0.
// quotient_in_range(a, b) is a / b for floats between 2^-60 and 2^60 in size, or an a of +0.
// Write <stdint.h>'s types and <math.h>'s names (fmaf, rint). No compiler fuses a * b + c.
#ifndef FOV_GPU_DIALECT_H
#define FOV_GPU_DIALECT_H

#if defined(__CUDACC_RTC__)
#include "gpu/dialect_cuda.h"
#elif defined(__OPENCL_VERSION__)
#include "gpu/dialect_opencl.h"
#else
#include "gpu/dialect_host.h"
#endif

// Where an image lies in its buffer, in bytes.
typedef struct gpu_view {
    int64_t offset, row_stride, batch_stride;
} gpu_view;

DEVICE int64_t row_offset(gpu_view view, int index, int y)
{
    return view.offset + index * view.batch_stride + y * view.row_stride;
}

// Runs what follows for each image of the batch that falls to this group.
#define FOR_EACH_IMAGE(batch, index)                                                               \
    for (int index = group_z(); index < (batch); index += groups_z())

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#endif
