// The method and the weights of each conversion.
#include "ops/color/color.h"

// Of blue, green and red. The integers add up to a power of two, which rounding would miss.
static const float luma_weights[3] = {0.114F, 0.587F, 0.299F};
static const int32_t gray_weights[3] = {3735, 19235, 9798};

static void set_weight(color_recipe *recipe, int index, double weight, int bits)
{
    recipe->real[index] = (float)weight;
    recipe->fixed[index] = (int32_t)rint(weight * (1 << bits));
}

static void plan_gray(color_plan *plan, bool red_first)
{
    plan->method = METHOD_GRAY;
    for (int c = 0; c < 3; c++) {
        plan->recipe.real[c] = luma_weights[red_first ? 2 - c : c];
        plan->recipe.fixed[c] = gray_weights[red_first ? 2 - c : c];
    }
}

// Between the channels in memory's order and XYZ, which may be relative to white.
static void set_matrix(color_recipe *recipe, bool forwards, bool red_first, bool is_relative)
{
    for (int axis = 0; axis < 3; axis++) {
        const double white = is_relative ? fov_white_xyz[axis] : 1;
        for (int c = 0; c < 3; c++) {
            const int primary = red_first ? c : 2 - c;
            if (forwards)
                set_weight(recipe, 3 * axis + c, fov_rgb_to_xyz[axis][primary] / white,
                           MATRIX_BITS);
            else
                set_weight(recipe, 3 * c + axis, fov_xyz_to_rgb[primary][axis] * white,
                           MATRIX_BITS);
        }
    }
}

// YCrCb is YUV with red in blue's place, and other weights.
static void plan_chroma(color_plan *plan, bool forwards, bool is_yuv)
{
    static const double weights[2][2][5] = {
        {{1.403, -0.714, 1.773, -0.344}, {0.299, 0.587, 0.114, 0.713, 0.564}},
        {{2.032, -0.395, 1.140, -0.581}, {0.114, 0.587, 0.299, 0.492, 0.877}},
    };
    plan->method = forwards ? METHOD_TO_CHROMA : METHOD_FROM_CHROMA;
    for (int i = 0; i < 5; i++)
        set_weight(&plan->recipe, i, weights[is_yuv][forwards][i], CHROMA_BITS);
}

static void plan_hue(color_plan *plan, bool forwards, fov_color other)
{
    if (other == FOV_COLOR_HSV || other == FOV_COLOR_HSV_FULL)
        plan->method = forwards ? METHOD_TO_HSV : METHOD_FROM_HSV;
    else
        plan->method = forwards ? METHOD_TO_HLS : METHOD_FROM_HLS;
    const bool is_full = other == FOV_COLOR_HSV_FULL || other == FOV_COLOR_HLS_FULL;
    plan->recipe.turn = !is_full ? 180 : forwards ? 256 : 255;
}

static void plan_cie(color_plan *plan, bool forwards, fov_color rgb, bool is_lab)
{
    const bool is_byte = plan->src->depth == FOV_U8, is_srgb = !is_linear_rgb(rgb);
    plan->recipe.is_srgb = is_srgb;
    plan->table = TABLE_SPLINES;
    set_matrix(&plan->recipe, forwards, has_red_first(rgb), is_lab);
    if (!forwards) {
        plan->method = is_lab ? METHOD_FROM_LAB : METHOD_FROM_LUV;
        if (is_byte)
            plan->table = is_srgb ? TABLE_SRGB_LEVELS : TABLE_LINEAR_LEVELS;
    } else if (is_srgb && is_lab != is_byte) {  // OpenCV interpolates f32 Lab and u8 Luv.
        plan->method = METHOD_GRID;
        plan->table = is_lab ? TABLE_LAB_GRID : TABLE_LUV_GRID;
    } else {
        plan->method = is_lab ? METHOD_TO_LAB : METHOD_TO_LUV;
        if (is_lab && is_byte)
            plan->table = is_srgb ? TABLE_SRGB_TO_LAB : TABLE_LINEAR_TO_LAB;
    }
}

color_plan fov_plan_color(const fov_image *src, fov_color from, const fov_image *dst, fov_color to)
{
    color_plan plan = {src, dst, METHOD_REORDER};
    const bool forwards = is_rgb(from);
    const fov_color rgb = forwards ? from : to, other = forwards ? to : from;
    bool reverses = false;  // Weights take care of the order where they can.
    switch (other) {
    case FOV_COLOR_BGR:
    case FOV_COLOR_RGB: reverses = from != to; break;
    case FOV_COLOR_GRAY:
        if (forwards)
            plan_gray(&plan, has_red_first(rgb));
        break;
    case FOV_COLOR_XYZ:
        plan.method = METHOD_MATRIX;
        set_matrix(&plan.recipe, forwards, has_red_first(rgb), false);
        break;
    case FOV_COLOR_YCRCB:
    case FOV_COLOR_YUV:
        plan_chroma(&plan, forwards, other == FOV_COLOR_YUV);
        reverses = has_red_first(rgb) == (other == FOV_COLOR_YUV);
        break;
    case FOV_COLOR_LAB:
    case FOV_COLOR_LUV:
        plan_cie(&plan, forwards, rgb, other == FOV_COLOR_LAB);
        reverses = plan.method == METHOD_GRID && has_red_first(rgb);
        break;
    default: plan_hue(&plan, forwards, other); reverses = has_red_first(rgb);
    }
    plan.reverses_src = reverses && forwards;
    plan.reverses_dst = reverses && !forwards;
    return plan;
}
