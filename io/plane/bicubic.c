#include "io/plane/bicubic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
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

static void plan_axis(io_siting siting, int scale, fov_superres_align align, phase_filter *filters)
{
    const double origin = align == FOV_SUPERRES_ALIGN_CENTER ? (scale - 1) / 2.0 : 0;
    for (int phase = 0; phase < scale; phase++) {
        const double result_pixel = siting.step * phase + siting.offset;
        const double source_pixel = (result_pixel - origin) / scale;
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
        const uint8_t *pixels = (const uint8_t *)fov_image_pixels(src) +
                                mirror(y + filter->first + tap, src->height) * src->row_stride;
        const float weight = filter->weights[tap];
        for (int i = 0; i < count; i++)
            row[i] += weight * (src->depth == FOV_U8 ? pixels[i] : ((const uint16_t *)pixels)[i]);
    }
    for (int distance = 1; distance <= MARGIN; distance++) {
        const int left = -distance, right = src->width - 1 + distance;
        const size_t bytes = channels * sizeof *row;
        memcpy(row + left * channels, row + mirror(left, src->width) * channels, bytes);
        memcpy(row + right * channels, row + mirror(right, src->width) * channels, bytes);
    }
}

// One phase of the result's row, for every pixel of the source's.
static void filter_row(const float *row, phase_filter filter, int channels, int count, int white,
                       uint16_t *restrict phase)
{
    const float *taps = row + filter.first * channels;
    for (int i = 0; i < count; i++) {
        float sum = 0.5f;
        for (int tap = 0; tap < TAPS; tap++)
            sum += filter.weights[tap] * taps[i + tap * channels];
        phase[i] = (uint16_t)MIN(MAX((int)sum, 0), white);
    }
}

static void place_phase(const uint16_t *samples, int phase, int scale, const fov_image *dst, int y)
{
    uint8_t *row = (uint8_t *)fov_image_pixels(dst) + y * dst->row_stride;
    const int channels = dst->channels, count = dst->width * channels;
    for (int c = 0; c < channels; c++) {
        const uint16_t *from = samples + c;
        for (int i = phase * channels + c; i < count; i += scale * channels, from += channels)
            if (dst->depth == FOV_U8)
                row[i] = (uint8_t)*from;
            else
                ((uint16_t *)row)[i] = *from;
    }
}

bool io_plane_enlarge(const io_plane *plane, int scale, fov_superres_align align, int bits,
                      const fov_image *dst)
{
    const fov_image *src = &plane->image;
    const int channels = src->channels, count = src->width * channels, white = (1 << bits) - 1;
    float *padded = calloc(count + 2 * MARGIN * channels, sizeof *padded);
    uint16_t *samples = calloc(count, sizeof *samples);
    const bool allocated = padded && samples;

    phase_filter across[IO_BICUBIC_MAX_SCALE] = {0}, down[IO_BICUBIC_MAX_SCALE] = {0};
    plan_axis(plane->x, scale, align, across);
    plan_axis(plane->y, scale, align, down);
    for (int y = 0; allocated && y < dst->height; y++) {
        float *row = padded + MARGIN * channels;
        blend_rows(src, y / scale, &down[y % scale], row);
        for (int phase = 0; phase < scale; phase++) {
            filter_row(row, across[phase], channels, count, white, samples);
            place_phase(samples, phase, scale, dst, y);
        }
    }
    free(samples);
    free(padded);
    return allocated;
}
