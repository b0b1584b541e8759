// HSV and HLS, from and to blue, green and red. Each function changes pixels p in place.
#ifndef FOV_OPS_COLOR_HUE_H
#define FOV_OPS_COLOR_HUE_H

#include "ops/color/lanes.h"

#define EPSILON 0x1p-23F

// Bytes are known to be ordinary numbers. Others need comparisons, to treat NaN alike everywhere.
DEVICE vf larger(bool is_byte, vf a, vf b)
{
    return is_byte || !ON_GPU ? vf_max(a, b) : vf_select(a > b, a, b);
}

DEVICE vf smaller(bool is_byte, vf a, vf b)
{
    return is_byte || !ON_GPU ? vf_min(a, b) : vf_select(a < b, a, b);
}

DEVICE vf quotient(bool is_byte, vf a, vf b)
{
    return is_byte ? moderate_quotient(a, b) : a / b;
}

DEVICE void bytes_to_hsv(vi *p, float turn)
{
    const vi blue = p[0], green = p[1], red = p[2];
    const vi high = vi_max(vi_max(blue, green), red),
             span = high - vi_min(vi_min(blue, green), red);
    const vi near_red = green - blue, near_green = blue - red + 2 * span;
    const vi near_blue = red - green + 4 * span;
    const vi not_red = vi_select(high == green, near_green, near_blue);
    const vi sixths = vi_select(high == red, near_red, not_red);
    // OpenCV multiplies by rounded reciprocals. Where a divisor is 0, so is the other factor.
    const vi per_span = nearest_quotient(turn * 4096 / 6, vf_max(vf_from_int(span), vf_set(1)));
    const vi per_high = nearest_quotient(255 * 4096, vf_max(vf_from_int(high), vf_set(1)));
    const vi hue = DESCALE(sixths * per_span, 12);
    p[0] = hue + (hue >> 31 & (int32_t)turn);
    p[1] = DESCALE(span * per_high, 12);
    p[2] = high;
}

DEVICE vf degrees_of(const vf *p, vf high, vf per_span)
{
    const vf blue = p[0], green = p[1], red = p[2];
    const vf past =
        vf_select(high == red, green - blue, vf_select(high == green, blue - red, red - green));
    const vf start = vf_select(high == red, vf_select(green < blue, vf_set(360), vf_set(0)),
                               vf_select(high == green, vf_set(120), vf_set(240)));
    return multiply_add(past, per_span, start);
}

DEVICE void floats_to_hsv(vf *p)
{
    const vf high = larger(false, larger(false, p[0], p[1]), p[2]);
    const vf span = high - smaller(false, smaller(false, p[0], p[1]), p[2]);
    p[0] = degrees_of(p, high, 60 / (span + EPSILON));
    p[1] = span / (vf_abs(high) + EPSILON);
    p[2] = high;
}

DEVICE void floats_to_hls(bool is_byte, vf *p)
{
    const vf high = larger(is_byte, larger(is_byte, p[0], p[1]), p[2]);
    const vf low = smaller(is_byte, smaller(is_byte, p[0], p[1]), p[2]);
    const vf span = high - low, sum = high + low;
    const vf hue = degrees_of(p, high, quotient(is_byte, vf_set(60), span));
    const vf saturation = quotient(is_byte, span, smaller(is_byte, sum, 2 - sum));
    p[0] = vf_select(span > EPSILON, hue, vf_set(0));
    p[1] = sum * 0.5F;
    p[2] = vf_select(span > EPSILON, saturation, vf_set(0));
}

DEVICE void bytes_to_hls(vi *p, float turn)
{
    vf real[3] = {vf_from_int(p[0]) * (1 / 255.0F), vf_from_int(p[1]) * (1 / 255.0F),
                  vf_from_int(p[2]) * (1 / 255.0F)};
    floats_to_hls(true, real);
    p[0] = nearest(real[0] * (turn / 360));
    p[1] = nearest(real[1] * 255);
    p[2] = nearest(real[2] * 255);
}

// Each channel is `high`, less a share of `span` that depends on the hue, in sixths of a turn.
DEVICE void floats_of_hue(vf sixths, vf high, vf span, vf *p)
{
    p[0] = high - span * clamped_to_one(vf_abs(sixths - 4) - 1);
    p[1] = high - span * clamped_to_one(vf_abs(sixths - 2) - 1);
    p[2] = high - span * clamped_to_one(2 - vf_abs(sixths - 3));
}

// `full` is the second and third channels' full scale.
DEVICE void floats_from_hue(int method, vf sixths, vf second, vf third, float full, vf *p)
{
    if (method == METHOD_FROM_HSV) {
        floats_of_hue(sixths, third, third * (second * (1 / full)), p);
    } else {
        const vf reach = smaller(full > 1, second, full - second) * (third * (1 / full));
        floats_of_hue(sixths, second + reach, reach + reach, p);
    }
}

// Any angle, as sixths from 0 to 6.
DEVICE vf sixths_of_degrees(vf degrees)
{
    const vf turns = degrees * (1 / 360.0F) + 12582912.0F - 12582912.0F;
    const vf rest = degrees - 360 * turns;
    return vf_select(rest < 0, rest + 360, rest) * (6 / 360.0F);
}

DEVICE void bytes_from_hue(int method, vi *p, float turn)
{
    const vf sixths = vf_from_int(p[0]) * (6 / turn);
    vf real[3];
    floats_from_hue(method, vf_select(sixths > 6, sixths - 6, sixths), vf_from_int(p[1]),
                    vf_from_int(p[2]), 255, real);
    p[0] = nearest(real[0]), p[1] = nearest(real[1]), p[2] = nearest(real[2]);
}

#endif
