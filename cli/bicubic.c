#include "cli/bicubic.h"

#include "io/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SCALE = 4,
    TAPS = 4,
    MARGIN = 3,  // How far outside its plane a tap can fall.
};

// Result sample scale * i + phase is a sum over source samples from i + first on.
typedef struct phase_filter {
    int first;
    float weights[TAPS];
} phase_filter;

// Keys' kernel with a = -0.5, the bicubic of the super-resolution literature.
static double cubic(double distance)
{
    const double t = fabs(distance);
    return t <= 1 ? (1.5 * t - 2.5) * t * t + 1 : ((-0.5 * t + 2.5) * t - 4) * t + 2;
}

static void plan_axis(io_siting siting, const fov_superres_params *params, phase_filter *filters)
{
    const double origin = params->align == FOV_ALIGN_CENTER ? (params->scale - 1) / 2.0 : 0;
    for (int phase = 0; phase < params->scale; phase++) {
        const double result_pixel = siting.step * phase + siting.offset;
        const double source_pixel = (result_pixel - origin) / params->scale;
        const double sample = (source_pixel - siting.offset) / siting.step;
        filters[phase].first = (int)floor(sample) - 1;
        for (int tap = 0; tap < TAPS; tap++)
            filters[phase].weights[tap] = (float)cubic(filters[phase].first + tap - sample);
    }
}

// cba|abc|cba
static int mirror(int index, int count)
{
    const int folded = (index < 0 ? -1 - index : index) % (2 * count);
    return folded < count ? folded : 2 * count - 1 - folded;
}

// One row of the result at the source's width, with mirrored margins on both sides of `row`.
static void blend_rows(const fov_image *src, int y, const phase_filter *filter, float *row)
{
    const int channels = src->channels, count = src->width * channels;
    memset(row, 0, count * sizeof *row);
    for (int tap = 0; tap < TAPS; tap++) {
        const uint8_t *pixels = (const uint8_t *)src->host +
                                mirror(y + filter->first + tap, src->height) * src->row_stride;
        const float weight = filter->weights[tap];
        for (int i = 0; i < count; i++)
            row[i] += weight * pixels[i];
    }
    for (int distance = 1; distance <= MARGIN; distance++) {
        const int left = -distance, right = src->width - 1 + distance;
        const size_t bytes = channels * sizeof *row;
        memcpy(row + left * channels, row + mirror(left, src->width) * channels, bytes);
        memcpy(row + right * channels, row + mirror(right, src->width) * channels, bytes);
    }
}

static void widen_row(const float *row, const phase_filter *filters, int scale, int width,
                      int channels, uint8_t *result)
{
    for (int phase = 0; phase < scale; phase++) {
        const phase_filter filter = filters[phase];
        for (int c = 0; c < channels; c++) {
            const float *taps = row + filter.first * channels + c;
            for (int x = phase; x < width; x += scale, taps += channels) {
                float sum = 0.5f;
                for (int tap = 0; tap < TAPS; tap++)
                    sum += filter.weights[tap] * taps[tap * channels];
                result[x * channels + c] = av_clip_uint8((int)sum);
            }
        }
    }
}

static bool enlarge_plane(const io_plane *plane, const fov_image *dst,
                          const fov_superres_params *params)
{
    const fov_image *src = &plane->image;
    float *padded = calloc((src->width + 2 * MARGIN) * src->channels, sizeof *padded);
    if (!padded)
        return FAIL("out of memory for a row of pixels");
    float *row = padded + MARGIN * src->channels;

    phase_filter across[MAX_SCALE] = {0}, down[MAX_SCALE] = {0};
    plan_axis(plane->x, params, across);
    plan_axis(plane->y, params, down);
    const int scale = params->scale;
    for (int y = 0; y < dst->height; y++) {
        blend_rows(src, y / scale, &down[y % scale], row);
        widen_row(row, across, scale, dst->width, dst->channels,
                  (uint8_t *)dst->host + y * dst->row_stride);
    }
    free(padded);
    return true;
}

bool bicubic_enlarge(const AVFrame *src, AVFrame *dst, int first_plane,
                     const fov_superres_params *params)
{
    for (int index = first_plane; index < io_plane_count(src); index++) {
        const io_plane from = io_frame_plane(src, index), to = io_frame_plane(dst, index);
        TRY(enlarge_plane(&from, &to.image, params));
    }
    return true;
}
