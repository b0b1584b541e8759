// What the sampler is asked to do, as the CPU's loops and the kernels both read it.
#ifndef FOV_OPS_WARP_JOB_H
#define FOV_OPS_WARP_JOB_H

#include "ops/border.h"

// Where positions come from.
#define MAPPING_AFFINE 0
#define MAPPING_PERSPECTIVE 1
#define MAPPING_PLANES 2  // A map of x and a map of y.
#define MAPPING_PAIRS 3   // One map of both.
#define MAPPING_WHOLE 4   // s16 pairs.
#define MAPPING_FIXED 5   // s16 pairs, and a map of fractions.

// How the taps around a position are blended. The grid filters are only for snapped positions.
// The last hexadecimal digit counts the taps along each axis.
#define FILTER_PICK 0x01
#define FILTER_LERP 0x02
#define FILTER_BICUBIC 0x04
#define FILTER_GRID_LINEAR 0x12
#define FILTER_GRID_LANCZOS4 0x18

#define TAPS_OF(filter) ((filter)&15)
#define TAPS_BEFORE(filter) ((TAPS_OF(filter) - 1) / 2)  // The pixel at or before the position.
#define MOST_TAPS 8

#define GRID_STEPS 32  // In a pixel.

// Lanczos's weights, in floats: MOST_TAPS for each step, then for each pair of steps what u8 adds
// to four of its rounded weights so that they all sum to 1.
#define TABLE_FIXES (GRID_STEPS * MOST_TAPS)
#define TABLE_FLOATS (TABLE_FIXES + GRID_STEPS * GRID_STEPS * 4)
#define BYTE_WEIGHT_ONE 32768

// Snapped u8 sums are exact multiples of 2^-15, and OpenCV rounds their ties up.
#define TIES_UP (1.0F / 65536)

typedef struct warp_matrix {
    float high[9], low[9];  // Each element is the sum of the two.
} warp_matrix;

typedef struct warp_job {
    uint64_t fill[4];  // The bits of the constant border's elements.
    int32_t src_width, src_height, dst_width, dst_height, channels, batch;
    int32_t tap_border;  // Never transparent.
    int32_t keeps_dst;
    // Positions are sampled from `low` to just before `high`. The others fill dst, or keep it.
    float low, high_x, high_y;
    float relative;  // 1 or 0.
    warp_matrix matrix;
} warp_job;

#define WARP_THREADS 256
#define MAP_ROWS 4

// Adding this to a float leaves its whole part in the low bits.
#define ROUNDER 12582912.0F
#define ROUNDER_BITS 0x4b400000

// The whole positions, plus ROUNDER, whose taps a kernel reads without looking at the border.
typedef struct warp_inside {
    float left, right, top, bottom;
} warp_inside;

#define BOX_BYTES 24576  // Of a group's memory, for the part of src that its tile reads.
#define BOX_CHUNK 16
#define BOX_SLACK 0.75F  // How far a position may stray from its tile's corners, by rounding.

typedef struct warp_tile {
    int32_t passes;  // Rows that a thread takes.
    int32_t pitch;   // Bytes between the box's rows.
} warp_tile;

#endif
