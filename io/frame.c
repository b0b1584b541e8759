#include "io/frame.h"

#include "io/failure.h"
#include "io/plane/bicubic.h"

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

int io_bits_of(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->comp[0].depth;
}

#define YUV_OF(bits)                                                                               \
    {                                                                                              \
        AV_PIX_FMT_YUV444P##bits, AV_PIX_FMT_YUV422P##bits, AV_PIX_FMT_YUV420P##bits               \
    }
#define YUV_OFA(bits)                                                                              \
    {                                                                                              \
        AV_PIX_FMT_YUVA444P##bits, AV_PIX_FMT_YUVA422P##bits, AV_PIX_FMT_YUVA420P##bits            \
    }

// `halvings` is 0 for 4:4:4, 1 for 4:2:2 and 2 for 4:2:0.
static enum AVPixelFormat yuv_format(int bits, int halvings, bool alpha)
{
    static const enum AVPixelFormat formats[2][4][3] = {
        {YUV_OF(), YUV_OF(10), YUV_OF(12), YUV_OF(16)},
        {YUV_OFA(), YUV_OFA(10), YUV_OFA(16), YUV_OFA(16)},
    };
    return formats[alpha][(bits > 8) + (bits > 10) + (bits > 12)][halvings];
}

enum AVPixelFormat io_working_format(const AVFrame *frame)
{
    static const enum AVPixelFormat greys[] = {AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY10,
                                               AV_PIX_FMT_GRAY12, AV_PIX_FMT_GRAY16};
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool alpha = has_alpha(frame);
    const int bits = io_bits_of(frame->format);
    const io_colour_model model = io_colour_model_of(frame->format);
    if (model == IO_YUV)
        return yuv_format(bits, !layout->log2_chroma_w ? 0 : 1 + (layout->log2_chroma_h > 0),
                          alpha);
    if (alpha)
        return bits > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    if (model == IO_RGB)
        return bits > 8 ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    return greys[(bits > 8) + (bits > 10) + (bits > 12)];
}

enum AVPixelFormat io_without_subsampling(enum AVPixelFormat format)
{
    if (io_colour_model_of(format) != IO_YUV)
        return format;
    return yuv_format(io_bits_of(format), 0, av_pix_fmt_count_planes(format) == 4);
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

// FFmpeg 6 renamed it.
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 30, 100)
#define DURATION duration
#else
#define DURATION pkt_duration
#endif

int64_t io_frame_duration(const AVFrame *frame)
{
    return frame->DURATION;
}

void io_set_frame_duration(AVFrame *frame, int64_t duration)
{
    frame->DURATION = duration;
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

io_plane io_frame_samples(const AVFrame *frame, int index)
{
    io_plane plane = io_frame_plane(frame, index);
    if (io_bits_of(frame->format) > 8) {
        plane.image.depth = FOV_U16;
        plane.image.channels /= (int)sizeof(uint16_t);
    }
    return plane;
}

bool io_frame_enlarge(const AVFrame *src, AVFrame *dst, int first_plane,
                      const fov_superres_params *params)
{
    for (int index = first_plane; index < io_plane_count(src); index++) {
        const io_plane from = io_frame_samples(src, index), to = io_frame_samples(dst, index);
        if (!io_plane_enlarge(&from, params->scale, params->align, io_bits_of(src->format),
                              &to.image))
            return OUT_OF_MEMORY("a row of pixels");
    }
    return true;
}
