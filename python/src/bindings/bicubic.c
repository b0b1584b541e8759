// The command's bicubic, so that foveal.distributed gives the same chroma.
#include "io/plane/bicubic.h"

#include "binding.h"

enum {
    MAX_STEP = 2
};

// Gives the result's side, for a frame's side of this many pixels.
static int arg_axis(py_call *call, const char *const names[3], int scale, io_siting *siting)
{
    const int pixels = arg_at_least(call, names[0], 1);
    siting->step = arg_at_least(call, names[1], 1);
    siting->offset = arg_double(call, names[2]);
    const bool is_valid = pixels <= FOV_SUPERRES_MAX_SIDE && siting->step <= MAX_STEP &&
                          siting->offset >= 0 && siting->offset <= siting->step - 1;
    if (!call->failed && !is_valid)
        fail(call, PyExc_ValueError, "%s: describes no plane of a frame", names[0]);
    return call->failed ? 0 : (pixels * scale + siting->step - 1) / siting->step;
}

BINDING(enlarge_plane,
        "src, scale, is_centred, bits, height, step_y, offset_y, width, step_x, offset_x",
        "A plane of a frame that is scale times as large. Sample i is at pixel step * i + offset.")
{
    const operand *src = arg_input(call, "src");
    const int scale = arg_at_least(call, "scale", 1);
    const bool is_centred = arg_bool(call, "is_centred", true);
    const int bits = arg_at_least(call, "bits", 8);
    if (!call->failed && (scale > IO_BICUBIC_MAX_SCALE || bits > 16))
        fail(call, PyExc_ValueError, "%s: is too large", bits > 16 ? "bits" : "scale");
    io_plane plane = {src->image};
    size_2d size;
    size.height = arg_axis(call, (const char *[]){"height", "step_y", "offset_y"}, scale, &plane.y);
    size.width = arg_axis(call, (const char *[]){"width", "step_x", "offset_x"}, scale, &plane.x);
    operand *dst = add_operand(call, "dst");
    if (!args_end(call))
        return NULL;
    const fov_image *image = &src->image;
    if (!fov_image_pixels(image) || image->depth != (bits > 8 ? FOV_U16 : FOV_U8) ||
        image->width != (size.width + scale - 1) / scale ||
        image->height != (size.height + scale - 1) / scale || image->batch > 1)
        return fail(call, PyExc_ValueError, "src: is not that plane, in host memory");
    if (!output_sized(call, dst, size, image->channels, image->depth))
        return NULL;
    const fov_superres_align align =
        is_centred ? FOV_SUPERRES_ALIGN_CENTER : FOV_SUPERRES_ALIGN_CORNER;
    bool done;
    WITHOUT_GIL(done, io_plane_enlarge(&plane, scale, align, bits, &dst->image));
    return done ? result(dst) : fail(call, PyExc_MemoryError, "out of memory for a row of pixels");
}
