// Elements are added into COLUMNS running sums, by their place in the run, with no regard to
// channels. That is a multiple of every channel count and vector width, so a column holds one
// channel, the loops vectorise, and floats add in the same order on every instruction set.
#include "pointwise/sum.h"

#include "core/runs.h"
#include "core/threads.h"
#include "gpu/depth.h"
#include "simd/simd.h"

enum {
    COLUMNS = 96,
    // The parts depend on the image alone, never on the threads, as the order of additions must.
    MAX_PARTS = 64,
    PART_BYTES = 128 << 10,
};

typedef union total {
    int64_t integer;
    double real;
} total;

typedef struct column_sums {
    const fov_image *src;
    int64_t integers[COLUMNS];
    double reals[COLUMNS];
} column_sums;

typedef struct sum_job {
    const fov_image *src;
    int parts;
    total totals[MAX_PARTS][SUM_MAX_CHANNELS];
} sum_job;

// Adds in `narrow`, which has more lanes, for as many rows of columns as cannot overflow it.
#define ADD_RUN(depth, sums, narrow, safe_rows)                                                    \
    for (const TYPE_OF(depth) *at = start, *end = at + count; at < end;) {                         \
        narrow partial[COLUMNS] = {0};                                                             \
        int64_t rows = MIN_OF((end - at) / COLUMNS, safe_rows);                                    \
        for (int i = 0; rows == 0 && at < end; i++)                                                \
            partial[i] = VALUE_OF(depth, *at++);                                                   \
        for (; rows > 0; rows--, at += COLUMNS)                                                    \
            for (int i = 0; i < COLUMNS; i++)                                                      \
                partial[i] += VALUE_OF(depth, at[i]);                                              \
        for (int i = 0; i < COLUMNS; i++)                                                          \
            (sums)[i] += partial[i];                                                               \
    }

static void add_halves(double *sums, const uint16_t *halves, int64_t count)
{
    for (; count >= COLUMNS; count -= COLUMNS, halves += COLUMNS) {
        float values[COLUMNS];
        for (int i = 0; i < COLUMNS; i += LANES)
            vf_store(values + i, vf_load_f16(halves + i));
        for (int i = 0; i < COLUMNS; i++)
            sums[i] += values[i];
    }
    for (int i = 0; i < count; i++)
        sums[i] += float_from_half(halves[i]);
}

static void add_run(void *context, uint8_t *const *starts, int64_t pixels)
{
    column_sums *columns = context;
    const void *start = starts[0];
    const int64_t count = pixels * columns->src->channels;
    switch (columns->src->depth) {
    case FOV_U8: ADD_RUN(DEPTH_U8, columns->integers, uint16_t, 256) break;
    case FOV_S8: ADD_RUN(DEPTH_S8, columns->integers, int16_t, 256) break;
    case FOV_U16: ADD_RUN(DEPTH_U16, columns->integers, int32_t, 32768) break;
    case FOV_S16: ADD_RUN(DEPTH_S16, columns->integers, int32_t, 32768) break;
    case FOV_S32: ADD_RUN(DEPTH_S32, columns->integers, int64_t, INT32_MAX) break;
    case FOV_F32: ADD_RUN(DEPTH_F32, columns->reals, double, INT32_MAX) break;
    case FOV_F64: ADD_RUN(DEPTH_F64, columns->reals, double, INT32_MAX) break;
    case FOV_F16: add_halves(columns->reals, start, count); break;
    }
}

static void sum_part(void *context, int part)
{
    sum_job *job = context;
    const fov_image *src = job->src;
    const int64_t pixels = (int64_t)src->width * src->height;
    column_sums columns = {.src = src};
    fov_visit_runs(VIEWS(src), fov_part_start(pixels, job->parts, part),
                   fov_part_start(pixels, job->parts, part + 1), add_run, &columns);

    for (int channel = 0; channel < src->channels; channel++) {
        int64_t integer = 0;
        double real = 0;
        for (int i = channel; i < COLUMNS; i += src->channels) {
            integer += columns.integers[i];
            real += columns.reals[i];
        }
        job->totals[part][channel] =
            fov_depth_is_float(src->depth) ? (total){.real = real} : (total){.integer = integer};
    }
}

void ISA_SYMBOL(fov_sum_cpu)(const fov_image *src, double *sums)
{
    sum_job job;
    job.src = src;
    job.parts = (int)MIN_OF(fov_image_bytes(src) / PART_BYTES + 1, MAX_PARTS);
    fov_parallel_for(job.parts, sum_part, &job);

    const bool is_float = fov_depth_is_float(src->depth);
    for (int channel = 0; channel < src->channels; channel++) {
        total sum = job.totals[0][channel];
        for (int part = 1; part < job.parts; part++) {
            if (is_float)
                sum.real += job.totals[part][channel].real;
            else
                sum.integer += job.totals[part][channel].integer;
        }
        sums[channel] = is_float ? sum.real : (double)sum.integer;
    }
}
