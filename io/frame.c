#include "io/frame.h"

#include "io/failure.h"

io_colour_model io_colour_model_of(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(format);
    if (layout->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL))
        return IO_RGB;
    return layout->nb_components < 3 ? IO_GREY : IO_YUV;
}

static bool has_alpha(const AVFrame *frame)
{
    if (frame->format != AV_PIX_FMT_PAL8)
        return av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA;
    const uint32_t *palette = (const uint32_t *)frame->data[1];
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        if (palette[i] >> 24 != 0xff)
            return true;
    return false;
}

enum AVPixelFormat io_working_format(const AVFrame *frame)
{
    const bool alpha = has_alpha(frame);
    const io_colour_model model = io_colour_model_of(frame->format);
    if (model != IO_YUV)
        return alpha ? AV_PIX_FMT_RGBA : model == IO_RGB ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_GRAY8;

    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    if (!layout->log2_chroma_w)
        return alpha ? AV_PIX_FMT_YUVA444P : AV_PIX_FMT_YUV444P;
    if (!layout->log2_chroma_h)
        return alpha ? AV_PIX_FMT_YUVA422P : AV_PIX_FMT_YUV422P;
    return alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
}

enum AVPixelFormat io_without_subsampling(enum AVPixelFormat format)
{
    if (io_colour_model_of(format) != IO_YUV)
        return format;
    return av_pix_fmt_count_planes(format) == 4 ? AV_PIX_FMT_YUVA444P : AV_PIX_FMT_YUV444P;
}

AVFrame *io_frame_create(const AVFrame *like, enum AVPixelFormat format, int width, int height)
{
    AVFrame *frame = av_frame_alloc();
    int error = frame ? av_frame_copy_props(frame, like) : AVERROR(ENOMEM);
    if (error >= 0) {
        frame->format = format;
        frame->width = width;
        frame->height = height;
        error = av_frame_get_buffer(frame, 0);
    }
    if (error == AVERROR(ENOMEM))
        io_set_failure("out of memory for a %dx%d frame", width, height);
    else if (error < 0)
        io_set_failure("a %dx%d frame is too large for FFmpeg", width, height);
    if (error < 0)
        av_frame_free(&frame);
    return frame;
}

AVFrame *io_frame_share(const AVFrame *frame)
{
    AVFrame *shared = av_frame_clone(frame);
    if (!shared)
        io_set_failure("out of memory for a frame");
    return shared;
}

int io_plane_count(const AVFrame *frame)
{
    return av_pix_fmt_count_planes(frame->format);
}

io_plane io_frame_plane(const AVFrame *frame, int index)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool chroma = index == 1 || index == 2;
    const int step_x = chroma ? 1 << layout->log2_chroma_w : 1;
    const int step_y = chroma ? 1 << layout->log2_chroma_h : 1;

    // Untagged chroma counts as centred, as it does in FFmpeg's own conversions.
    const enum AVChromaLocation at = frame->chroma_location;
    const bool top = at == AVCHROMA_LOC_TOPLEFT || at == AVCHROMA_LOC_TOP;
    const bool bottom = at == AVCHROMA_LOC_BOTTOMLEFT || at == AVCHROMA_LOC_BOTTOM;
    const bool left =
        at == AVCHROMA_LOC_LEFT || at == AVCHROMA_LOC_TOPLEFT || at == AVCHROMA_LOC_BOTTOMLEFT;

    return (io_plane){
        .image = fov_image_wrap(frame->data[index], (frame->width + step_x - 1) / step_x,
                                (frame->height + step_y - 1) / step_y, layout->comp[index].step,
                                FOV_U8, frame->linesize[index]),
        .x = {step_x, (step_x - 1) * (left ? 0 : 0.5)},
        .y = {step_y, (step_y - 1) * (top      ? 0
                                      : bottom ? 1
                                               : 0.5)},
    };
}
