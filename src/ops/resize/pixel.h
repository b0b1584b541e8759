// The arithmetic of one element, which the CPU and the GPU share. Taps are summed across each input
// row, from the left, and then those sums are summed down.
#ifndef FOV_OPS_RESIZE_PIXEL_H
#define FOV_OPS_RESIZE_PIXEL_H

#include "gpu/depth.h"
#include "ops/border.h"

// How the sums are made. These are macros because the kernel is specialised by them.
#define METHOD_PICK 0    // One tap, whose bits are copied.
#define METHOD_LINEAR 1  // u8 in fixed point with two taps, narrowed to 16 bits between passes.
#define METHOD_FIXED 2   // u8 in fixed point, exact until the last shift.
#define METHOD_FLOAT 3   // In f64 for f64, else in f32.

#define FIXED_BITS 11
#define FIXED_ONE (1 << FIXED_BITS)

#define MOST_FIXED_TAPS 8  // Only averages can have more.

// The GPU's schedules. See the kernels.
#define ALONE_THREADS 256
#define TILE_THREADS 128
#define TILE_COLUMNS(group) ((group) > 1 ? 32 : 128)
#define TILE_MOST_ROWS 64
#define HALVE_THREADS 128
#define HALVE_ROWS 2

typedef struct resize_tiling {
    int32_t first_tile, rows;
    int32_t rows_lie_apart;  // So each output row has slots of its own.
    // An element's pixel is its number times the one, shifted down by the other.
    uint32_t per_channels, channels_shift;
} resize_tiling;

// What an element needs to know besides the tables.
typedef struct resize_shape {
    int32_t src_width, src_height, dst_width, dst_height, channels, batch;
    int32_t taps_x, taps_y;
    // METHOD_FLOAT's result is sum * gain + bias. Outputs from whole_width or whole_height on are
    // blocks that the image's edge cuts short.
    float gain, bias;
    int32_t whole_width, whole_height;
} resize_shape;

#define LINEAR_NARROW(across) ((across) >> 4)

// All four fit a small_int, and so does each step.
#define LINEAR_BLEND(upper, upper_weight, lower, lower_weight)                                     \
    ((small_int)((small_int)((upper) * (upper_weight) >> 16) +                                     \
                 (small_int)((lower) * (lower_weight) >> 16) + 2) >>                               \
     2)

// Rounds half up, but does not saturate.
#define FIXED_ROUND(sum) (((sum) + (1 << (2 * FIXED_BITS - 1))) >> 2 * FIXED_BITS)

// What the sums come to for a block of 2x2, row by row. Adding the bias turns -0 into +0.
#define HALVE_BYTES(a, b, c, d) (((a) + (b) + (c) + (d) + 2) >> 2)
#define HALVE_FLOATS(a, b, c, d) ((((a) + (b)) + ((c) + (d))) * 0.25F + 0.0F)

// A tap without weight adds nothing, even if its pixel is infinite or NaN.
#define WEIGH(value, weight) ((weight) != 0 ? (value) * (weight) : 0)

// Whether rows are added from the last to the first, as OpenCV does in these cases.
#define ADDS_UPWARDS(depth, is_lanczos)                                                            \
    ((is_lanczos) && ((depth) == DEPTH_S16 || (depth) == DEPTH_F32))

DEVICE float pixels_in_block(resize_shape shape, int x, int y)
{
    const int right = shape.src_width - x * shape.taps_x,
              below = shape.src_height - y * shape.taps_y;
    return (float)(right < shape.taps_x ? right : shape.taps_x) *
           (float)(below < shape.taps_y ? below : shape.taps_y);
}

// From METHOD_FLOAT's sum for output (x, y) to its value.
#define WHOLE_FINISH(sum, shape) ((sum) * (shape).gain + (shape).bias)
#define FLOAT_FINISH(sum, shape, x, y)                                                             \
    ((x) < (shape).whole_width && (y) < (shape).whole_height                                       \
         ? WHOLE_FINISH(sum, shape)                                                                \
         : (sum) / pixels_in_block(shape, x, y))

#endif
