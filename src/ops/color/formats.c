#include "ops/color/formats.h"

#define U8_OR_F32 (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32))
#define ALL_THREE (U8_OR_F32 | DEPTH_BIT(FOV_U16))
#define FORMAT(name, channels, depths) [FOV_COLOR_##name] = {#name, channels, depths}

static const struct {
    const char *name;
    int channels;
    unsigned depths;
} formats[] = {
    FORMAT(BGR, 3, ALL_THREE),          FORMAT(RGB, 3, ALL_THREE),
    FORMAT(GRAY, 1, ALL_THREE),         FORMAT(XYZ, 3, ALL_THREE),
    FORMAT(YCRCB, 3, ALL_THREE),        FORMAT(YUV, 3, ALL_THREE),
    FORMAT(HSV, 3, U8_OR_F32),          FORMAT(HSV_FULL, 3, U8_OR_F32),
    FORMAT(HLS, 3, U8_OR_F32),          FORMAT(HLS_FULL, 3, U8_OR_F32),
    FORMAT(LAB, 3, U8_OR_F32),          FORMAT(LUV, 3, U8_OR_F32),
    FORMAT(LINEAR_BGR, 3, U8_OR_F32),   FORMAT(LINEAR_RGB, 3, U8_OR_F32),
    FORMAT(NV12, 1, DEPTH_BIT(FOV_U8)), FORMAT(NV21, 1, DEPTH_BIT(FOV_U8)),
    FORMAT(I420, 1, DEPTH_BIT(FOV_U8)), FORMAT(YV12, 1, DEPTH_BIT(FOV_U8)),
};

static bool is_cie(fov_color color)
{
    return color == FOV_COLOR_LAB || color == FOV_COLOR_LUV;
}

static bool converts(fov_color from, fov_color to)
{
    if (is_linear_rgb(from) || is_linear_rgb(to))
        return is_cie(from) || is_cie(to);
    return is_rgb(from) || is_rgb(to) || (is_video(from) && to == FOV_COLOR_GRAY);
}

fov_status fov_check_color_pair(fov_color from, fov_color to)
{
    if ((unsigned)from >= COUNT_OF(formats))
        return FAIL(FOV_ERR_ARGUMENT, "from: %d is not a colour format", (int)from);
    if ((unsigned)to >= COUNT_OF(formats))
        return FAIL(FOV_ERR_ARGUMENT, "to: %d is not a colour format", (int)to);
    if (!converts(from, to))
        return FAIL(FOV_ERR_UNSUPPORTED, "to: there is no conversion from %s to %s",
                    formats[from].name, formats[to].name);
    return FOV_OK;
}

fov_status fov_check_color_depth(const fov_image *image, const char *name, fov_color color)
{
    return fov_check_depth(image, name, formats[color].depths);
}

fov_status fov_check_color(const fov_image *image, const char *name, fov_color color)
{
    if (image->channels != formats[color].channels && !(is_rgb(color) && image->channels == 4))
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channel%s, but %s has %d%s", name, image->channels,
                    image->channels == 1 ? "" : "s", formats[color].name, formats[color].channels,
                    is_rgb(color) ? " or 4" : "");
    return fov_check_color_depth(image, name, color);
}
