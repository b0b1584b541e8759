#include "io/convert.h"

#include "io/failure.h"
#include "io/frame.h"

#include <libavutil/opt.h>
#include <libswscale/swscale.h>

io_pixels io_pixels_for(const AVFrame *frame, enum AVPixelFormat format)
{
    const io_colour_model model = io_colour_model_of(format);
    if (model == io_colour_model_of(frame->format))
        return (io_pixels){format, frame->color_range, frame->colorspace};
    if (model == IO_YUV)
        // BT.601 is what readers assume where the file has no room for the tag.
        return (io_pixels){format, AVCOL_RANGE_MPEG, AVCOL_SPC_SMPTE170M};
    return (io_pixels){format, AVCOL_RANGE_JPEG,
                       model == IO_RGB ? AVCOL_SPC_RGB : AVCOL_SPC_UNSPECIFIED};
}

static bool same_pixels(io_pixels a, io_pixels b)
{
    return a.format == b.format && a.range == b.range && a.matrix == b.matrix;
}

static bool is_full_range(io_pixels pixels)
{
    return pixels.range == AVCOL_RANGE_JPEG || io_colour_model_of(pixels.format) != IO_YUV;
}

static bool prepare(io_converter *converter, const AVFrame *frame, io_pixels from, io_pixels to)
{
    io_converter_release(converter);
    struct SwsContext *scaler = sws_alloc_context();
    if (!scaler)
        return OUT_OF_MEMORY("a pixel format conversion");
    *converter = (io_converter){scaler, from, to, converter->is_quick};

    // As options, because sws_getContext picks its routine before it can be told the ranges.
    av_opt_set_int(scaler, "srcw", frame->width, 0);
    av_opt_set_int(scaler, "srch", frame->height, 0);
    av_opt_set_int(scaler, "src_format", from.format, 0);
    av_opt_set_int(scaler, "src_range", is_full_range(from), 0);
    av_opt_set_int(scaler, "dstw", frame->width, 0);
    av_opt_set_int(scaler, "dsth", frame->height, 0);
    av_opt_set_int(scaler, "dst_format", to.format, 0);
    av_opt_set_int(scaler, "dst_range", is_full_range(to), 0);
    // The quick routines can miss the last columns of other widths.
    const bool quick = converter->is_quick && frame->width % 8 == 0;
    av_opt_set(scaler, "sws_flags",
               quick ? "bicubic" : "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp", 0);
    const int error = sws_init_context(scaler, NULL, NULL);
    if (error < 0)
        return FAIL("cannot convert %s to %s: %s", av_get_pix_fmt_name(from.format),
                    av_get_pix_fmt_name(to.format), av_err2str(error));

    const int unchanged = 1 << 16;
    sws_setColorspaceDetails(scaler, sws_getCoefficients(from.matrix), is_full_range(from),
                             sws_getCoefficients(to.matrix), is_full_range(to), 0, unchanged,
                             unchanged);
    return true;
}

AVFrame *io_convert(io_converter *converter, const AVFrame *frame, io_pixels to)
{
    const io_pixels from = {frame->format, frame->color_range, frame->colorspace};
    if (same_pixels(from, to))
        return io_frame_share(frame);

    const bool prepared =
        converter->scaler && same_pixels(converter->from, from) && same_pixels(converter->to, to);
    if (!prepared && !prepare(converter, frame, from, to))
        return NULL;

    AVFrame *converted = io_frame_create(frame, to.format, frame->width, frame->height);
    if (!converted)
        return NULL;
    converted->color_range = to.range;
    converted->colorspace = to.matrix;
    const int error =
        sws_scale(converter->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                  frame->height, converted->data, converted->linesize);
    if (error < 0) {
        io_set_failure("cannot convert a frame: %s", av_err2str(error));
        av_frame_free(&converted);
    }
    return converted;
}

void io_converter_release(io_converter *converter)
{
    sws_freeContext(converter->scaler);
    converter->scaler = NULL;
}
