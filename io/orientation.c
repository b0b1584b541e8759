#include "io/orientation.h"

#include "io/convert.h"
#include "io/frame.h"
#include "io/side_data.h"

#include <stdlib.h>

static const int32_t *frame_matrix(const AVFrame *frame)
{
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    return side ? (const int32_t *)side->data : NULL;
}

bool io_orientation_from_exif(int orientation, AVFrame *frame)
{
    static const int8_t turns[][4] = {
        [2] = {-1, 0, 0, 1}, [3] = {-1, 0, 0, -1}, [4] = {1, 0, 0, -1}, [5] = {0, 1, 1, 0},
        [6] = {0, 1, -1, 0}, [7] = {0, -1, -1, 0}, [8] = {0, -1, 1, 0},
    };
    const int8_t *m = turns[orientation];
    const int32_t one = 1 << 16;
    const int32_t matrix[] = {m[0] * one, m[1] * one, 0, m[2] * one, m[3] * one, 0, 0, 0, 1 << 30};
    return orientation <= 1 ||
           io_side_data_offer(frame, AV_FRAME_DATA_DISPLAYMATRIX, matrix, sizeof matrix);
}

// Reverse the stored columns and rows, then swap the two axes.
typedef struct turn {
    bool reverse_x, reverse_y, transpose;
} turn;

static turn turn_of(const AVFrame *frame)
{
    // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const int32_t *m = frame_matrix(frame);
    if (!m)
        return (turn){0};
    if (llabs(m[1]) > llabs(m[0]))
        return (turn){m[1] < 0, m[3] < 0, true};
    return (turn){m[0] < 0, m[4] < 0, false};
}

io_region io_region_shown(const AVFrame *frame)
{
    return turn_of(frame).transpose ? (io_region){0, 0, frame->height, frame->width}
                                    : (io_region){0, 0, frame->width, frame->height};
}

io_region io_region_stored(const AVFrame *frame, io_region shown)
{
    const turn how = turn_of(frame);
    io_region region =
        how.transpose ? (io_region){shown.y, shown.x, shown.height, shown.width} : shown;
    if (how.reverse_x)
        region.x = frame->width - region.x - region.width;
    if (how.reverse_y)
        region.y = frame->height - region.y - region.height;
    return region;
}

static void turn_plane(turn how, const fov_image *src, const fov_image *dst)
{
    const int channels = src->channels;
    const int64_t step_x = how.transpose ? dst->row_stride : channels;
    const int64_t step_y = how.transpose ? channels : dst->row_stride;
    for (int y = 0; y < src->height; y++) {
        const uint8_t *from = (const uint8_t *)src->host + y * src->row_stride;
        uint8_t *line = (uint8_t *)dst->host + (how.reverse_y ? src->height - 1 - y : y) * step_y;
        for (int x = 0; x < src->width; x++) {
            uint8_t *to = line + (how.reverse_x ? src->width - 1 - x : x) * step_x;
            for (int c = 0; c < channels; c++)
                to[c] = *from++;
        }
    }
}

static AVFrame *turn_frame(turn how, const AVFrame *frame)
{
    AVFrame *turned =
        io_frame_create(frame, frame->format, how.transpose ? frame->height : frame->width,
                        how.transpose ? frame->width : frame->height);
    if (!turned)
        return NULL;
    for (int index = 0; index < io_plane_count(frame); index++) {
        const io_plane src = io_frame_plane(frame, index), dst = io_frame_plane(turned, index);
        turn_plane(how, &src.image, &dst.image);
    }
    if (how.transpose && frame->sample_aspect_ratio.num)
        turned->sample_aspect_ratio = av_inv_q(frame->sample_aspect_ratio);
    turned->chroma_location = AVCHROMA_LOC_UNSPECIFIED;
    av_frame_remove_side_data(turned, AV_FRAME_DATA_DISPLAYMATRIX);
    return turned;
}

AVFrame *io_turn_upright(const AVFrame *frame)
{
    const turn how = turn_of(frame);
    if (!how.reverse_x && !how.reverse_y && !how.transpose)
        return io_frame_share(frame);

    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    if (!how.transpose || layout->log2_chroma_w == layout->log2_chroma_h)
        return turn_frame(how, frame);

    // 4:2:2 on its side is no working format.
    io_converter converter = {0};
    AVFrame *full =
        io_convert(&converter, frame, io_pixels_for(frame, io_without_subsampling(frame->format)));
    AVFrame *turned = full ? turn_frame(how, full) : NULL;
    av_frame_free(&full);
    io_converter_release(&converter);
    return turned;
}
