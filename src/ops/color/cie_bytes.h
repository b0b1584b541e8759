// Lab and Luv in integers, with OpenCV's precision at every step. Each function changes pixels p in
// place. The recipe's matrix holds the order of the channels.
#ifndef FOV_OPS_COLOR_CIE_BYTES_H
#define FOV_OPS_COLOR_CIE_BYTES_H

#include "ops/color/linear.h"

#define CIE_ONE (1 << CIE_BITS)

DEVICE void lab_of_roots(vi *p)
{
    const vi x = p[0], y = p[1], z = p[2];
    // L = 116 y - 16, times 2.55.
    p[0] = DESCALE(y * 296 - 1336934, ROOT_BITS);
    p[1] = DESCALE(short_product(x - y, 500) + (128 << ROOT_BITS), ROOT_BITS);
    p[2] = DESCALE(short_product(y - z, 200) + (128 << ROOT_BITS), ROOT_BITS);
}

DEVICE void bytes_to_lab(vi (*pixels)[3], int count, const color_recipe *recipe,
                         color_tables tables)
{
    vi_look_up_each((vi *)pixels, 3 * count, tables.small, 2, 256);
    FOR_VECTORS (i, count)
        transform_ints(true, pixels[i], recipe->fixed, MATRIX_BITS);
    vi_look_up_each((vi *)pixels, 3 * count, tables.small + ROOTS_OFFSET, 2, LIGHT_MAX + 1);
    FOR_VECTORS (i, count)
        lab_of_roots(pixels[i]);
}

// From blue, green and red in 512ths to the grid's three channels, both up to CIE_ONE.
DEVICE void interpolate_in_grid(vi *p, color_tables tables)
{
    const vi cell = short_product(p[0] >> 4, GRID_SIDE * GRID_SIDE) +
                    short_product(p[1] >> 4, GRID_SIDE) + (p[2] >> 4);
    const vi blue = p[0] & 15, green = p[1] & 15, red = p[2] & 15;
    const vi both = blue * green, only_blue = 16 * blue - both;
    const vi weights[4] = {256 - 16 * green - only_blue, 16 * green - both, only_blue, both};
    UNROLL
    for (int c = 0; c < 3; c++) {
        vi edges[4], sum = vi_set(0);
        vi_look_up_four(tables.large + 16 * c, cell * CELL_BYTES, edges);
        UNROLL
        for (int k = 0; k < 4; k++)
            sum += blend_halves(edges[k], red) * weights[k];
        p[c] = DESCALE(sum, 12);
    }
}

DEVICE void bytes_through_grid(vi *p, color_tables tables)
{
    p[0] += p[0], p[1] += p[1], p[2] += p[2];
    interpolate_in_grid(p, tables);
    p[0] >>= CIE_BITS - 8, p[1] >>= CIE_BITS - 8, p[2] >>= CIE_BITS - 8;
}

// (L + 16) / 116, which is the cube root of all but the lowest luminances.
DEVICE vf root_of_lightness(vf lightness)
{
    return lightness * (float)(CIE_ONE * 100.0F / (255 * 116)) + CIE_ONE * 16.0F / 116;
}

DEVICE vi luminance_of(vf lightness)
{
    const vf root = root_of_lightness(lightness);
    return nearest(vf_select(lightness > 20, root * root * root * 0x1p-28F,
                             lightness * (CIE_ONE * 180.0F / (17 * 24389))));
}

DEVICE vi cube_of_root(vi root)
{
    // The slope is a shade over 108 / 841, so that whole products do not fall short.
    const vi line = vi_truncate(vf_from_int(root) * 0.12841858F) - 290;
    return vi_select(root > 3390, (root * root >> CIE_BITS) * root >> CIE_BITS, line);
}

DEVICE void xyz_of_lab(vi *p)
{
    const vf lightness = vf_from_int(p[0]);
    const vi root = nearest(root_of_lightness(lightness));
    // (a - 128) / 500 and (b - 128) / 200.
    const vi a = ((p[1] * 268435 + 128) >> 13) - 4194, b = ((p[2] * 41943 + 16) >> 9) - 10484;
    p[0] = cube_of_root(root + a);
    p[1] = luminance_of(lightness);
    p[2] = cube_of_root(root - b);
}

// a * b >> CIE_BITS, where the product may pass 32 bits.
DEVICE vi long_product(vi a, vi b)
{
    return a * (b >> CIE_BITS) + (a * (b & (CIE_ONE - 1)) >> CIE_BITS);
}

// With U = 9 (u + L un) and V = 1 / (4 (v + L vn)), X = Y U V and Z = Y ((156 L - U / 3) V - 5).
DEVICE void xyz_of_luv(vi *p)
{
    const int low = CIE_ONE - 1;
    const vf level = vf_from_int(p[0]), lightness = moderate_quotient(level * 100, vf_set(255));
    const vf u = moderate_quotient(vf_from_int(p[1]) * 354, vf_set(255)) - 134;
    const vf v = moderate_quotient(vf_from_int(p[2]) * 262, vf_set(255)) - 140;
    const vf inverse = moderate_quotient(vf_set(0x1p22F), v + lightness * WHITE_V);
    const vi across = nearest((u + lightness * WHITE_U) * 144);
    const vi down = vi_round(vf_max(vf_min(inverse, vf_set(0x1p22F)), vf_set(-0x1p22F)));
    const vi y = luminance_of(level);

    // 255 Z / Y is too long for a word, and is in two parts.
    const vi rest = p[0] * 249600 - across * 85, rest_high = rest >> CIE_BITS;
    const vi middle = rest_high * (down & low) + long_product(rest & low, down);
    const vi upper = rest_high * (down >> CIE_BITS) - 5 * 255;
    const vi z_255 = y * upper + long_product(y, middle);
    p[0] = clamped(long_product(y, long_product(across, down)), 2 * CIE_ONE);
    p[1] = y;
    p[2] = clamped((z_255 >> 8) + (z_255 >> 16), 2 * CIE_ONE);
}

DEVICE void bytes_from_cie(bool is_lab, vi (*pixels)[3], int count, const color_recipe *recipe,
                           color_tables tables)
{
    FOR_VECTORS (i, count) {
        if (is_lab)
            xyz_of_lab(pixels[i]);
        else
            xyz_of_luv(pixels[i]);
    }
    FOR_VECTORS (i, count) {
        transform_ints(false, pixels[i], recipe->fixed, CIE_BITS);
        UNROLL
        for (int c = 0; c < 3; c++)
            pixels[i][c] = clamped(pixels[i][c], LIGHT_LEVELS - 1);
    }
    vi_look_up_each((vi *)pixels, 3 * count, tables.small, 1, LIGHT_LEVELS);
}

#endif
