#include "io/picture.h"

#include <string.h>

io_picture_kind io_picture_kind_of(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(format);
    return (io_picture_kind){
        .depth = layout->flags & AV_PIX_FMT_FLAG_FLOAT ? FOV_F32
                 : layout->comp[0].depth > 8           ? FOV_U16
                                                       : FOV_U8,
        .colours = io_colour_model_of(format) == IO_GREY ? 1 : 3,
        .alpha = layout->flags & AV_PIX_FMT_FLAG_ALPHA,
    };
}

enum AVPixelFormat io_picture_format(io_picture_kind kind)
{
    static const enum AVPixelFormat by_channels[][4] = {
        [FOV_U8] = {AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA},
        [FOV_U16] = {AV_PIX_FMT_GRAY16, AV_PIX_FMT_YA16, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64},
        [FOV_F32] = {AV_PIX_FMT_GRAYF32, AV_PIX_FMT_GBRAPF32, AV_PIX_FMT_GBRPF32,
                     AV_PIX_FMT_GBRAPF32},
    };
    return by_channels[kind.depth][kind.colours + kind.alpha - 1];
}

double io_picture_white(fov_depth depth)
{
    return depth == FOV_U8 ? UINT8_MAX : depth == FOV_U16 ? UINT16_MAX : 1;
}

bool io_picture_view(const AVFrame *frame, int channels, fov_image *view)
{
    if (io_plane_count(frame) > 1 || av_pix_fmt_desc_get(frame->format)->nb_components != channels)
        return false;
    *view = fov_image_wrap(frame->data[0], frame->width, frame->height, channels,
                           io_picture_kind_of(frame->format).depth, frame->linesize[0]);
    return true;
}

// One channel of one row.
typedef struct samples {
    uint8_t *first;
    size_t step;
} samples;

static samples frame_samples(const AVFrame *frame, int channel, int64_t y)
{
    const AVComponentDescriptor *place = &av_pix_fmt_desc_get(frame->format)->comp[channel];
    return (samples){frame->data[place->plane] + y * frame->linesize[place->plane] + place->offset,
                     (size_t)place->step};
}

static samples image_samples(const fov_image *image, int channel, int64_t y)
{
    const size_t size = fov_depth_size(image->depth);
    return (samples){(uint8_t *)fov_image_pixels(image) + y * image->row_stride + channel * size,
                     image->channels * size};
}

static inline void copy_sized(samples from, samples to, int count, size_t size)
{
    for (int x = 0; x < count; x++)
        memcpy(to.first + x * to.step, from.first + x * from.step, size);
}

// With its size spelled out, each memcpy is one move.
static void copy_samples(samples from, samples to, int count, fov_depth depth)
{
    switch (depth) {
    case FOV_U8: copy_sized(from, to, count, sizeof(uint8_t)); break;
    case FOV_U16: copy_sized(from, to, count, sizeof(uint16_t)); break;
    default: copy_sized(from, to, count, sizeof(float));
    }
}

void io_picture_get(const AVFrame *frame, int first, int count, const fov_image *dst)
{
    for (int y = 0; y < frame->height; y++)
        for (int c = 0; c < count; c++)
            copy_samples(frame_samples(frame, first + c, y), image_samples(dst, c, y), frame->width,
                         dst->depth);
}

void io_picture_set(AVFrame *frame, int first, int count, const fov_image *src)
{
    for (int y = 0; y < frame->height; y++)
        for (int c = 0; c < count; c++)
            copy_samples(image_samples(src, c % src->channels, y),
                         frame_samples(frame, first + c, y), frame->width, src->depth);
}
