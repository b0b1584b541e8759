// The arguments that layout_gpu.c gives the kernels. Lengths are in bytes unless they are of
// pixels.
#ifndef FOV_OPS_LAYOUT_SHAPES_H
#define FOV_OPS_LAYOUT_SHAPES_H

#include "gpu/dialect.h"

#define LAYOUT_THREADS 256

#define MIRROR_BYTES 3072  // Of a segment: whole pixels of up to four channels.
#define MIRROR_ACROSS 64

typedef struct batch_shape {
    int32_t width, height, batch;  // Of src.
} batch_shape;

#define PAD_CHUNKS 4  // Of 16 bytes, for each thread.

typedef struct pad_shape {
    int64_t src_bytes, dst_bytes, left_bytes;  // Of a row.
    int32_t src_width, src_height, dst_height, batch;
    int32_t left, top, border;
    int32_t grains;      // In a pixel.
    uint64_t filler[4];  // The four constant elements, as often as they fit.
} pad_shape;

#define PARTS_AT_ONCE 4

typedef struct channels_shape {
    gpu_view whole, parts[PARTS_AT_ONCE];
    int32_t whole_grains, part_grains[PARTS_AT_ONCE];  // In a pixel.
} channels_shape;

typedef struct wide_shape {
    int64_t src_step;  // From one pixel's source to the next's.
    int32_t width, height, batch;
    int32_t grains;  // In a pixel.
    int32_t swaps, only_below_diagonal;
} wide_shape;

#endif
