#include "reference.h"

#include "ops/color/formats.h"

#include <math.h>

static const double to_xyz[9] = {0.412453, 0.357580, 0.180423, 0.212671, 0.715160,
                                 0.072169, 0.019334, 0.119193, 0.950227};
static const double from_xyz[9] = {3.240479, -1.53715, -0.498535, -0.969256, 1.875991,
                                   0.041556, 0.055648, -0.204043, 1.057311};
static const double white[3] = {0.950456, 1, 1.088754};

typedef struct triple {
    double at[3];
} triple;

static triple times(const double *m, triple p)
{
    triple product;
    for (int i = 0; i < 3; i++)
        product.at[i] = m[3 * i] * p.at[0] + m[3 * i + 1] * p.at[1] + m[3 * i + 2] * p.at[2];
    return product;
}

static double root(double t)
{
    return t > 216 / 24389.0 ? cbrt(t) : t * 841 / 108 + 4 / 29.0;
}

static double cube(double t)
{
    return t > 6 / 29.0 ? t * t * t : (t - 4 / 29.0) * 108 / 841;
}

static triple chromaticity(const double *xyz)
{
    const double sum = fmax(xyz[0] + 15 * xyz[1] + 3 * xyz[2], 1e-12);
    return (triple){{0, 4 * xyz[0] / sum, 9 * xyz[1] / sum}};
}

static triple cie_of(triple rgb, fov_color space)
{
    const triple xyz = times(to_xyz, rgb), uv = chromaticity(xyz.at), wuv = chromaticity(white);
    const double y = root(xyz.at[1]), l = 116 * y - 16;
    if (space == FOV_COLOR_LUV)
        return (triple){{l, 13 * l * (uv.at[1] - wuv.at[1]), 13 * l * (uv.at[2] - wuv.at[2])}};
    return (triple){
        {l, 500 * (root(xyz.at[0] / white[0]) - y), 200 * (y - root(xyz.at[2] / white[2]))}};
}

static triple rgb_of_cie(triple p, fov_color space)
{
    const double l = fmax(p.at[0], 1e-9), t = (l + 16) / 116, y = cube(t);
    if (space == FOV_COLOR_LAB)
        return times(from_xyz, (triple){{white[0] * cube(t + p.at[1] / 500), y,
                                         white[2] * cube(t - p.at[2] / 200)}});
    const triple wuv = chromaticity(white);
    const double u = p.at[1] / (13 * l) + wuv.at[1];
    double v = p.at[2] / (13 * l) + wuv.at[2];
    v = copysign(fmax(fabs(v), 1 / (13 * l)),
                 v);  // OpenCV's guard, which the darkest colours meet.
    return times(from_xyz, (triple){{y * 9 * u / (4 * v), y, y * (12 - 3 * u - 20 * v) / (4 * v)}});
}

static bool is_hsv(fov_color space)
{
    return space == FOV_COLOR_HSV || space == FOV_COLOR_HSV_FULL;
}

static triple hue_of(triple p, fov_color space)
{
    const double r = p.at[0], g = p.at[1], b = p.at[2];
    const double high = fmax(r, fmax(g, b)), low = fmin(r, fmin(g, b)), d = high - low;
    if (d == 0)
        return is_hsv(space) ? (triple){{0, 0, high}} : (triple){{0, high, 0}};
    const double sixths = high == r ? (g - b) / d : high == g ? 2 + (b - r) / d : 4 + (r - g) / d;
    const double hue = 60 * fmod(sixths + 6, 6);
    return is_hsv(space) ? (triple){{hue, d / high, high}}
                         : (triple){{hue, (high + low) / 2, d / (1 - fabs(high + low - 1))}};
}

static triple rgb_of_hue(triple p, fov_color space)
{
    const double d = p.at[2] * (is_hsv(space) ? p.at[1] : 1 - fabs(2 * p.at[1] - 1));
    const double low = is_hsv(space) ? p.at[2] - d : p.at[1] - d / 2, high = low + d;
    const double sixths = fmod(p.at[0] / 60, 6), mid = low + d * (1 - fabs(fmod(sixths, 2) - 1));
    const triple sectors[6] = {{{high, mid, low}}, {{mid, high, low}}, {{low, high, mid}},
                               {{low, mid, high}}, {{mid, low, high}}, {{high, low, mid}}};
    return sectors[(int)sixths];
}

// Chroma is around 0.
static triple from_rgb(triple p, fov_color space)
{
    const double r = p.at[0], b = p.at[2], y = 0.299 * r + 0.587 * p.at[1] + 0.114 * b;
    switch (space) {
    case FOV_COLOR_GRAY: return (triple){{y}};
    case FOV_COLOR_XYZ: return times(to_xyz, p);
    case FOV_COLOR_YCRCB: return (triple){{y, 0.713 * (r - y), 0.564 * (b - y)}};
    case FOV_COLOR_YUV: return (triple){{y, 0.492 * (b - y), 0.877 * (r - y)}};
    case FOV_COLOR_LAB:
    case FOV_COLOR_LUV: return cie_of(p, space);
    default: return is_rgb(space) ? p : hue_of(p, space);
    }
}

static triple to_rgb(triple p, fov_color space)
{
    static const double from_ycrcb[9] = {1, 1.403, 0, 1, -0.714, -0.344, 1, 0, 1.773};
    static const double from_yuv[9] = {1, 0, 1.140, 1, -0.395, -0.581, 1, 2.032, 0};
    switch (space) {
    case FOV_COLOR_GRAY: return (triple){{p.at[0], p.at[0], p.at[0]}};
    case FOV_COLOR_XYZ: return times(from_xyz, p);
    case FOV_COLOR_YCRCB: return times(from_ycrcb, p);
    case FOV_COLOR_YUV: return times(from_yuv, p);
    case FOV_COLOR_LAB:
    case FOV_COLOR_LUV: return rgb_of_cie(p, space);
    default: return is_rgb(space) ? p : rgb_of_hue(p, space);
    }
}

static double full_scale(fov_depth depth)
{
    return depth == FOV_U8 ? 255 : depth == FOV_U16 ? 65535 : 1;
}

// A stored element is the formula's number times gain, plus offset.
typedef struct coding {
    triple gain, offset;
} coding;

static coding coding_of(fov_color space, fov_depth depth, bool is_result)
{
    const double full = full_scale(depth), middle = depth == FOV_F32 ? 0.5 : (full + 1) / 2;
    coding way = {{{full, full, full}}};
    if (space == FOV_COLOR_YCRCB || space == FOV_COLOR_YUV)
        way.offset = (triple){{0, middle, middle}};
    if (depth != FOV_U8)
        return way;
    switch (space) {
    case FOV_COLOR_HSV:
    case FOV_COLOR_HLS: return (coding){{{0.5, 255, 255}}};
    case FOV_COLOR_HSV_FULL:
    case FOV_COLOR_HLS_FULL: return (coding){{{(is_result ? 256 : 255) / 360.0, 255, 255}}};
    case FOV_COLOR_LAB: return (coding){{{2.55, 1, 1}}, {{0, 128, 128}}};
    case FOV_COLOR_LUV:
        return (coding){{{2.55, 255 / 354.0, 255 / 262.0}},
                        {{0, 134 * 255 / 354.0, 140 * 255 / 262.0}}};
    default: return way;
    }
}

static int place_of(fov_color space, int c)
{
    return is_rgb(space) && !has_red_first(space) ? 2 - c : c;
}

static triple convert(triple p, fov_color from, fov_color to)
{
    p = to_rgb(p, from);
    for (int c = 0; c < 3; c++) {
        const double x = fmin(fmax(p.at[c], 0), 1);
        if (to == FOV_COLOR_LAB || to == FOV_COLOR_LUV)
            p.at[c] = is_linear_rgb(from) ? x
                      : x <= 0.04045      ? x / 12.92
                                          : pow((x + 0.055) / 1.055, 2.4);
        if (from == FOV_COLOR_LAB || from == FOV_COLOR_LUV)
            p.at[c] = is_linear_rgb(to) ? x
                      : x <= 0.0031308  ? x * 12.92
                                        : 1.055 * pow(x, 1 / 2.4) - 0.055;
    }
    return from_rgb(p, to);
}

fov_image ref_convert_color(const fov_image *src, fov_color from, fov_color to, int channels)
{
    const fov_image dst =
        host_image((shape){src->width, src->height, channels, src->batch}, src->depth);
    const coding in = coding_of(from, src->depth, false), out = coding_of(to, src->depth, true);
    for (int64_t i = 0; i < element_count(&dst) / channels; i++) {
        triple p = {{0}};
        for (int c = 0; c < MIN_OF(src->channels, 3); c++)
            p.at[c] = (get_element(src, i * src->channels + place_of(from, c)) - in.offset.at[c]) /
                      in.gain.at[c];
        p = convert(p, from, to);
        for (int c = 0; c < MIN_OF(channels, 3); c++)
            set_element(&dst, i * channels + place_of(to, c),
                        p.at[c] * out.gain.at[c] + out.offset.at[c]);
        if (channels == 4)
            set_element(&dst, 4 * i + 3,
                        src->channels == 4 ? get_element(src, 4 * i + 3) : full_scale(src->depth));
    }
    return dst;
}
