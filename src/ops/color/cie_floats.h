// Lab and Luv in floats, with OpenCV's splines and order of operations. Each function changes
// pixels p in place, from or to linear light. The recipe's matrix holds the order of the channels.
#ifndef FOV_OPS_COLOR_CIE_FLOATS_H
#define FOV_OPS_COLOR_CIE_FLOATS_H

#include "ops/color/cie_bytes.h"

// For a place from 0 to SEGMENTS.
DEVICE vf spline_at(color_tables tables, int spline, vf place)
{
    const vi segment = vi_min(vi_truncate(place), vi_set(SEGMENTS - 1));
    const vf x = place - vf_from_int(segment);
    vi k[4];
    vi_look_up_four(tables.large + spline * SPLINE_BYTES, segment * 16, k);
    return ((vf_from_bits(k[3]) * x + vf_from_bits(k[2])) * x + vf_from_bits(k[1])) * x +
           vf_from_bits(k[0]);
}

// Also clamps, whether or not there is a curve.
DEVICE void apply_curve(vf (*pixels)[3], int count, int spline, const color_recipe *recipe,
                        color_tables tables)
{
    FOR_VECTORS (i, count) {
        vf *p = pixels[i];
        p[0] = clamped_to_one(p[0]), p[1] = clamped_to_one(p[1]), p[2] = clamped_to_one(p[2]);
    }
    if (!recipe->is_srgb)
        return;
    FOR_VECTORS (i, count) {
        UNROLL
        for (int c = 0; c < 3; c++)
            pixels[i][c] = spline_at(tables, spline, pixels[i][c] * SEGMENTS);
    }
}

DEVICE vf root_of(vf light, color_tables tables)
{
    return spline_at(tables, SPLINE_ROOT, light * (SEGMENTS * 2 / 3.0F));
}

DEVICE void floats_through_grid(vf *p, color_tables tables)
{
    vi fixed[3];
    UNROLL
    for (int c = 0; c < 3; c++)
        fixed[c] = nearest(clamped_to_one(p[c]) * CIE_ONE) >> (CIE_BITS - 9);
    interpolate_in_grid(fixed, tables);
    p[0] = vf_from_int(fixed[0]) * (100.0F / CIE_ONE);
    p[1] = vf_from_int(fixed[1]) * (256.0F / CIE_ONE) - 128;
    p[2] = vf_from_int(fixed[2]) * (256.0F / CIE_ONE) - 128;
}

DEVICE void floats_to_lab(vf *p, const color_recipe *recipe, color_tables tables)
{
    transform_floats(p, recipe->real);
    const vf x = root_of(p[0], tables), y = root_of(p[1], tables), z = root_of(p[2], tables);
    p[0] = vf_select(p[1] > 0.008856F, 116 * y - 16, 903.3F * p[1]);
    p[1] = 500 * (x - y);
    p[2] = 200 * (y - z);
}

DEVICE vf light_of(vf root)
{
    return vf_select(root <= 6 / 29.0F, (root - 16 / 116.0F) * (1 / 7.787F), root * root * root);
}

DEVICE void floats_from_lab(vf *p, const color_recipe *recipe)
{
    const vf dim = p[0] * (1 / 903.3F), bright = (p[0] + 16) * (1 / 116.0F);
    const vf root = vf_select(p[0] <= 8, 7.787F * dim + 16 / 116.0F, bright);
    const vf luminance = vf_select(p[0] <= 8, dim, bright * bright * bright);
    p[0] = light_of(p[1] * (1 / 500.0F) + root);
    p[1] = luminance;
    p[2] = light_of(p[2] * (-1 / 200.0F) + root);
    transform_floats(p, recipe->real);
}

DEVICE void floats_to_luv(vf *p, const color_recipe *recipe, color_tables tables)
{
    transform_floats(p, recipe->real);
    const vf x = p[0], y = p[1], lightness = root_of(y, tables) * 116 - 16;
    const vf scale =
        moderate_quotient(vf_set(52), vf_max(y * 15 + (p[2] * 3 + x), vf_set(0x1p-23F)));
    p[0] = lightness;
    p[1] = lightness * (x * scale - WHITE_U);
    p[2] = lightness * (2.25F * y * scale - WHITE_V);
}

DEVICE void floats_from_luv(vf *p, const color_recipe *recipe)
{
    const vf lightness = p[0], root = (lightness + 16) * (1 / 116.0F);
    const vf y = vf_select(lightness >= 8, root * root * root, lightness * (1 / 903.296296F));
    const vf across = 3 * (lightness * WHITE_U + p[1]);
    const vf down =
        vf_max(vf_min(0.25F / (lightness * WHITE_V + p[2]), vf_set(0.25F)), vf_set(-0.25F));
    const vf x_per_y = 3 * across * down, z_per_y = (lightness * 156 - across) * down - 5;
    UNROLL
    for (int c = 0; c < 3; c++) {
        const float *row = recipe->real + 3 * c;
        p[c] = (z_per_y * row[2] + (x_per_y * row[0] + row[1])) * y;
    }
}

// The grid is too coarse for the dark end of linear light.
DEVICE void linear_bytes_to_luv(vi *p, const color_recipe *recipe, color_tables tables)
{
    vf real[3] = {vf_from_int(p[0]) * (1 / 255.0F), vf_from_int(p[1]) * (1 / 255.0F),
                  vf_from_int(p[2]) * (1 / 255.0F)};
    floats_to_luv(real, recipe, tables);
    p[0] = nearest(real[0] * (255 / 100.0F));
    p[1] = nearest(real[1] * (255 / 354.0F) + 134 * 255 / 354.0F);
    p[2] = nearest(real[2] * (255 / 262.0F) + 140 * 255 / 262.0F);
}

#endif
