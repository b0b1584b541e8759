#include "cli/superres/compare.h"

#include "io/failure.h"
#include "io/frame.h"
#include "io/orientation.h"

#include <libavutil/imgutils.h>

void comparison_start(cli_comparison *comparison, io_writer *writer,
                      const fov_superres_params *params, int64_t expected_frames)
{
    *comparison =
        (cli_comparison){.writer = writer, .params = params, .expected_frames = expected_frames};
}

// Upright, so that left stays left, and with no chroma sample that would straddle the seam.
static AVFrame *prepare_half(cli_comparison *comparison, const AVFrame *frame)
{
    AVFrame *upright = io_turn_upright(frame);
    if (!upright || upright->width % 2 == 0)
        return upright;
    const io_pixels pixels = io_pixels_for(upright, io_without_subsampling(upright->format));
    AVFrame *half = io_convert(&comparison->converter, upright, pixels);
    av_frame_free(&upright);
    return half;
}

static void paste(const AVFrame *half, int side, AVFrame *whole)
{
    for (int index = 0; index < io_plane_count(half); index++) {
        const fov_image plane = io_frame_plane(half, index).image;
        const int row_bytes = plane.width * plane.channels;
        av_image_copy_plane(whole->data[index] + side * row_bytes, whole->linesize[index],
                            half->data[index], half->linesize[index], row_bytes, plane.height);
    }
}

static bool write_side_by_side(cli_comparison *comparison, const AVFrame *bicubic,
                               const AVFrame *result)
{
    AVFrame *left = prepare_half(comparison, bicubic), *right = prepare_half(comparison, result);
    AVFrame *whole =
        left && right ? io_frame_create(left, left->format, 2 * left->width, left->height) : NULL;
    if (whole) {
        paste(left, 0, whole);
        paste(right, 1, whole);
    }
    av_frame_free(&left);
    av_frame_free(&right);
    const bool written = whole && io_writer_put(comparison->writer, whole);
    av_frame_free(&whole);
    return written;
}

static bool write_pair(cli_comparison *comparison, const AVFrame *input, const AVFrame *result)
{
    AVFrame *bicubic = io_frame_create(input, input->format, result->width, result->height);
    const bool written = bicubic && io_frame_enlarge(input, bicubic, 0, comparison->params) &&
                         write_side_by_side(comparison, bicubic, result);
    av_frame_free(&bicubic);
    return written;
}

static void release_pair(frame_pair *pair)
{
    av_frame_free(&pair->input);
    av_frame_free(&pair->result);
}

static bool hold(frame_pair *pair, const AVFrame *input, const AVFrame *result)
{
    release_pair(pair);
    *pair = (frame_pair){io_frame_share(input), io_frame_share(result)};
    return pair->input && pair->result;
}

bool comparison_add(cli_comparison *comparison, const AVFrame *input, const AVFrame *result)
{
    if (!io_writer_is_picture(comparison->writer))
        return write_pair(comparison, input, result);

    // Each frame up to the middle is held in turn, in case the header promised too many.
    const int64_t index = comparison->frames++;
    if (index <= comparison->expected_frames / 2)
        return hold(&comparison->middle, input, result);

    // Of a clip of unknown length, the last power of two but one is a quarter to half way in.
    if (comparison->expected_frames || index & (index - 1))
        return true;
    if (comparison->next_middle.input)
        FFSWAP(frame_pair, comparison->middle, comparison->next_middle);
    return hold(&comparison->next_middle, input, result);
}

bool comparison_end(cli_comparison *comparison)
{
    const frame_pair *middle = &comparison->middle;
    return !middle->input || write_pair(comparison, middle->input, middle->result);
}

void comparison_release(cli_comparison *comparison)
{
    release_pair(&comparison->middle);
    release_pair(&comparison->next_middle);
    io_converter_release(&comparison->converter);
}
