// The arithmetic of a pixel, which the CPU and the GPU share. With a constant method and depth,
// only that conversion remains.
#ifndef FOV_OPS_COLOR_PIXEL_H
#define FOV_OPS_COLOR_PIXEL_H

#include "ops/color/cie_floats.h"
#include "ops/color/hue.h"

#define MOST_VECTORS (ON_GPU ? 1 : 64 / LANES)

DEVICE void convert_ints(int method, bool is_byte, vi *p, const color_recipe *recipe,
                         color_tables tables)
{
    switch (method) {
    case METHOD_GRAY: p[0] = mix_ints(is_byte, p, recipe->fixed, GRAY_BITS); break;
    case METHOD_MATRIX: transform_ints(is_byte, p, recipe->fixed, MATRIX_BITS); break;
    case METHOD_TO_CHROMA: ints_to_chroma(is_byte, p, recipe->fixed); break;
    case METHOD_FROM_CHROMA: ints_from_chroma(is_byte, p, recipe->fixed); break;
    case METHOD_TO_HSV: bytes_to_hsv(p, recipe->turn); break;
    case METHOD_TO_HLS: bytes_to_hls(p, recipe->turn); break;
    case METHOD_FROM_HSV:
    case METHOD_FROM_HLS: bytes_from_hue(method, p, recipe->turn); break;
    case METHOD_TO_LUV: linear_bytes_to_luv(p, recipe, tables); break;
    case METHOD_GRID: bytes_through_grid(p, tables); break;
    default: break;
    }
}

DEVICE void convert_floats(int method, vf *p, const color_recipe *recipe, color_tables tables)
{
    switch (method) {
    case METHOD_GRAY: p[0] = mix_floats(p, recipe->real); break;
    case METHOD_MATRIX: transform_floats(p, recipe->real); break;
    case METHOD_TO_CHROMA: floats_to_chroma(p, recipe->real); break;
    case METHOD_FROM_CHROMA: floats_from_chroma(p, recipe->real); break;
    case METHOD_TO_HSV: floats_to_hsv(p); break;
    case METHOD_TO_HLS: floats_to_hls(false, p); break;
    case METHOD_FROM_HSV:
    case METHOD_FROM_HLS: floats_from_hue(method, sixths_of_degrees(p[0]), p[1], p[2], 1, p); break;
    case METHOD_TO_LAB: floats_to_lab(p, recipe, tables); break;
    case METHOD_FROM_LAB: floats_from_lab(p, recipe); break;
    case METHOD_TO_LUV: floats_to_luv(p, recipe, tables); break;
    case METHOD_FROM_LUV: floats_from_luv(p, recipe); break;
    case METHOD_GRID: floats_through_grid(p, tables); break;
    default: break;
    }
}

DEVICE void convert_bits_of_floats(int method, vi (*pixels)[3], int count,
                                   const color_recipe *recipe, color_tables tables)
{
    vf real[MOST_VECTORS][3];
    FOR_VECTORS (i, count) {
        UNROLL
        for (int c = 0; c < 3; c++)
            real[i][c] = vf_from_bits(pixels[i][c]);
    }
    if (method == METHOD_TO_LAB || method == METHOD_TO_LUV)
        apply_curve(real, count, SPLINE_DECODE, recipe, tables);
    FOR_VECTORS (i, count)
        convert_floats(method, real[i], recipe, tables);
    if (method == METHOD_FROM_LAB || method == METHOD_FROM_LUV)
        apply_curve(real, count, SPLINE_ENCODE, recipe, tables);
    FOR_VECTORS (i, count) {
        UNROLL
        for (int c = 0; c < 3; c++)
            pixels[i][c] = vi_from_bits(real[i][c]);
    }
}

// Floats are given as their bits. Integer results are yet to be saturated.
DEVICE void convert_pixels(int method, int depth, vi (*pixels)[3], int count,
                           const color_recipe *recipe, color_tables tables)
{
    if (depth == DEPTH_F32) {
        convert_bits_of_floats(method, pixels, count, recipe, tables);
    } else if (method == METHOD_TO_LAB) {
        bytes_to_lab(pixels, count, recipe, tables);
    } else if (method == METHOD_FROM_LAB || method == METHOD_FROM_LUV) {
        bytes_from_cie(method == METHOD_FROM_LAB, pixels, count, recipe, tables);
    } else {
        FOR_VECTORS (i, count)
            convert_ints(method, depth == DEPTH_U8, pixels[i], recipe, tables);
    }
}

// The bits of full scale.
#define OPAQUE(depth) ((depth) == DEPTH_U8 ? 0xff : (depth) == DEPTH_U16 ? 0xffff : 0x3f800000)

#endif
