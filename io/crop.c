#include "io/crop.h"

#include "io/failure.h"
#include "io/frame.h"

#include <libavutil/imgutils.h>

static int sample_at(const fov_image *plane, int x, int y)
{
    const uint8_t *row = (uint8_t *)plane->host + FFMIN(y, plane->height - 1) * plane->row_stride;
    x = FFMIN(x, plane->width - 1);
    return plane->depth == FOV_U8 ? row[x] : ((const uint16_t *)row)[x];
}

// A corner between two chroma samples needs new ones, or colour would move by a pixel.
static void cut_between_samples(const io_plane *from, io_region region, const fov_image *to)
{
    const int left = region.x / from->x.step, right = left + region.x % from->x.step;
    const int top = region.y / from->y.step, bottom = top + region.y % from->y.step;
    const fov_image *src = &from->image;
    for (int y = 0; y < to->height; y++) {
        uint8_t *row = (uint8_t *)to->host + y * to->row_stride;
        for (int x = 0; x < to->width; x++) {
            const int mean =
                (sample_at(src, left + x, top + y) + sample_at(src, right + x, top + y) +
                 sample_at(src, left + x, bottom + y) + sample_at(src, right + x, bottom + y) + 2) /
                4;
            if (to->depth == FOV_U8)
                row[x] = (uint8_t)mean;
            else
                ((uint16_t *)row)[x] = (uint16_t)mean;
        }
    }
}

static void cut_plane(const AVFrame *frame, int index, io_region region, const AVFrame *part)
{
    const io_plane from = io_frame_samples(frame, index);
    const fov_image to = io_frame_samples(part, index).image;
    if (region.x % from.x.step || region.y % from.y.step) {
        cut_between_samples(&from, region, &to);
        return;
    }
    const int pixel_bytes = to.channels * (int)fov_depth_size(to.depth);
    const uint8_t *first = frame->data[index] + region.y / from.y.step * from.image.row_stride +
                           region.x / from.x.step * pixel_bytes;
    av_image_copy_plane(part->data[index], part->linesize[index], first, frame->linesize[index],
                        to.width * pixel_bytes, to.height);
}

AVFrame *io_crop(const AVFrame *frame, io_region shown, const char *name)
{
    const io_region all = io_region_shown(frame);
    if (shown.width > all.width - shown.x || shown.height > all.height - shown.y) {
        io_set_failure("%s: the crop %dx%d+%d+%d is not inside its %dx%d", name, shown.width,
                       shown.height, shown.x, shown.y, all.width, all.height);
        return NULL;
    }
    const io_region region = io_region_stored(frame, shown);
    // A copy, so that the whole frame's memory need not wait for the result.
    AVFrame *part = io_frame_create(frame, frame->format, region.width, region.height);
    for (int index = 0; part && index < io_plane_count(frame); index++)
        cut_plane(frame, index, region, part);
    return part;
}
