// Conversions between colour spaces.
#include "binding.h"

// What one of cv2's codes stands for.
typedef struct conversion {
    uint8_t from, to;
    uint8_t channels;  // Of the result, unless dstCn chooses. 0 for a code that we lack.
} conversion;

// clang-format off
#define CODE(from, to, channels) {FOV_COLOR_##from, FOV_COLOR_##to, channels}
#define FROM_BOTH(to) CODE(BGR, to, 3), CODE(RGB, to, 3)
#define FROM_LINEAR(to) CODE(LINEAR_BGR, to, 3), CODE(LINEAR_RGB, to, 3)
#define TO_BOTH(from) CODE(from, BGR, 3), CODE(from, RGB, 3)
#define TO_LINEAR(from) CODE(from, LINEAR_BGR, 3), CODE(from, LINEAR_RGB, 3)
#define DECODE(from, channels) CODE(from, RGB, channels), CODE(from, BGR, channels)
#define ENCODE(to) CODE(RGB, to, 1), CODE(BGR, to, 1), CODE(RGB, to, 1), CODE(BGR, to, 1)

static const conversion conversions[] = {
    [0] = CODE(BGR, BGR, 4), CODE(BGR, BGR, 3), CODE(BGR, RGB, 4), CODE(BGR, RGB, 3),
    [4] = CODE(BGR, RGB, 3), CODE(BGR, RGB, 4), CODE(BGR, GRAY, 1), CODE(RGB, GRAY, 1),
    [8] = CODE(GRAY, BGR, 3), CODE(GRAY, BGR, 4), CODE(BGR, GRAY, 1), CODE(RGB, GRAY, 1),
    [32] = FROM_BOTH(XYZ), TO_BOTH(XYZ), FROM_BOTH(YCRCB), TO_BOTH(YCRCB), FROM_BOTH(HSV),
    [44] = FROM_BOTH(LAB),
    [50] = FROM_BOTH(LUV), FROM_BOTH(HLS), TO_BOTH(HSV), TO_BOTH(LAB), TO_BOTH(LUV), TO_BOTH(HLS),
    [66] = FROM_BOTH(HSV_FULL), FROM_BOTH(HLS_FULL), TO_BOTH(HSV_FULL), TO_BOTH(HLS_FULL),
    [74] = FROM_LINEAR(LAB), FROM_LINEAR(LUV), TO_LINEAR(LAB), TO_LINEAR(LUV),
    [82] = FROM_BOTH(YUV), TO_BOTH(YUV),
    [90] = DECODE(NV12, 3), DECODE(NV21, 3), DECODE(NV12, 4), DECODE(NV21, 4),
    [98] = DECODE(YV12, 3), DECODE(I420, 3), DECODE(YV12, 4), DECODE(I420, 4),
    [106] = CODE(I420, GRAY, 1),
    [127] = ENCODE(I420), ENCODE(YV12),
};
// clang-format on

static conversion arg_conversion(py_call *call)
{
    const int code = arg_int(call, "code");
    const bool is_listed = (size_t)code < sizeof conversions / sizeof *conversions;
    if (is_listed && conversions[code].channels)
        return conversions[code];
    if (!call->failed)
        fail(call, PyExc_NotImplementedError,
             "code: Foveal does not implement colour conversion %d", code);
    return conversions[0];
}

static bool is_video(int color)
{
    return color >= FOV_COLOR_NV12;
}

static bool has_optional_alpha(int color)
{
    return color == FOV_COLOR_BGR || color == FOV_COLOR_RGB || color == FOV_COLOR_LINEAR_BGR ||
           color == FOV_COLOR_LINEAR_RGB;
}

// For a size that does not fit, this is one that lets the library say why.
static size_2d result_size(const fov_image *src, conversion way)
{
    const int64_t height = is_video(way.from) ? (src->height + 2LL) / 3 * 2
                           : is_video(way.to) ? src->height * 3LL / 2
                                              : src->height;
    return (size_2d){src->width, height > INT32_MAX ? 1 : (int)height};
}

BINDING(cvtColor, "src, code, dst=None, dstCn=0, hint=0",
        "src in another colour space, or with its channels in another order.\n\n"
        "dstCn may be 3 or 4 for a conversion to BGR or RGB.")
{
    const operand *src = arg_input(call, "src");
    const conversion way = arg_conversion(call);
    operand *dst = arg_output(call, "dst");
    const int wanted = arg_int_or(call, "dstCn", 0);
    arg_hint(call);
    if (!args_end(call))
        return NULL;

    const bool may_choose = has_optional_alpha(way.to);
    const int channels = may_choose && wanted > 0 ? wanted : way.channels;
    if (may_choose && channels != 3 && channels != 4)
        return fail(call, PyExc_ValueError, "dstCn: is %d, but must be 0, 3 or 4", wanted);
    if (!output_sized(call, dst, result_size(&src->image, way), channels, src->image.depth))
        return NULL;

    RUN(call, fov_convert_color(call->queue, &src->image, way.from, way.to, &dst->image));
    return result(dst);
}

BINDING(
    cvtColorTwoPlane, "src1, src2, code, dst=None, hint=0",
    "The picture in NV12 or NV21 planes: src1 is Y, and src2 has two channels at half its size.")
{
    static const char *const renamed[] = {"planes[0]", "src1", "planes[1]", "src2", NULL};
    const operand *luma = arg_input(call, "src1"), *chroma = arg_input(call, "src2");
    const conversion way = arg_conversion(call);
    operand *dst = arg_output(call, "dst");
    arg_hint(call);
    if (!args_end(call))
        return NULL;

    if (way.from != FOV_COLOR_NV12 && way.from != FOV_COLOR_NV21)
        return fail(call, PyExc_ValueError, "code: must be one from NV12 or NV21 to BGR or RGB");
    const fov_image planes[] = {luma->image, chroma->image};
    if (!output_sized(call, dst, (size_2d){planes->width, planes->height}, way.channels, FOV_U8))
        return NULL;

    call->renamed = renamed;
    RUN(call, fov_convert_color_from_planes(call->queue, planes, way.from, way.to, &dst->image));
    return result(dst);
}
