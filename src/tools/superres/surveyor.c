// The host's half of the survey: it reads the stages' findings back and draws conclusions.
#include "tools/superres/surveyor.h"

#include <stdlib.h>

#define SPOTS (SPOTS_ACROSS * SPOTS_DOWN)
#define NOISE_ROWS 32  // Of each frame, at most.

fov_status fov_survey_plan(surveyor *s, stage_runner *runner, window *w, int radius)
{
    const int length = MAX_OF(w->width, w->height);
    w->spots = fov_stage_layers(runner, SPOTS_ACROSS, SPOTS_DOWN, w->slots);
    w->findings = fov_stage_layers(runner, length, EDGE_SUMS, radius + 1);
    *s = (surveyor){
        .spots = calloc((size_t)w->slots * SPOTS, sizeof *s->spots),
        .findings = calloc((size_t)(radius + 1) * NOISE_ROWS * (size_t)length, sizeof(float)),
    };
    return s->spots && s->findings ? FOV_OK
                                   : FAIL(FOV_ERR_MEMORY, "out of memory for a super-resolver");
}

void fov_survey_close(surveyor *s)
{
    free(s->spots);
    free(s->findings);
    *s = (surveyor){0};
}

static int count_spots(const int32_t *spots, int32_t flags)
{
    int count = 0;
    for (int i = 0; i < SPOTS; i++)
        count += (spots[i] & flags) == flags;
    return count;
}

frame_change fov_survey_change(surveyor *s, stage_runner *runner, const window *w, int64_t index,
                               int64_t count)
{
    if (index >= s->frames_read) {
        const stage_domain ring = {SPOTS_ACROSS, SPOTS_DOWN, w->slots};
        fov_stage_read(runner, w->spots, ring, s->spots);
        s->frames_read = count;
    }
    const int32_t *spots = s->spots + index % w->slots * SPOTS;
    const int lit = count_spots(spots, SPOT_LIT);
    return (frame_change){
        .is_cut = 2 * count_spots(spots, SPOT_UNMATCHED) > MAX_OF(lit, SPOTS / 8),
        .is_repeat = 100 * count_spots(spots, SPOT_CHANGED) <= lit,
        .textured = count_spots(spots, SPOT_TEXTURED),
        .moved = count_spots(spots, SPOT_TEXTURED | SPOT_MOVED),
    };
}

// Bars are lines at an edge that are flat in every frame. Their border is perfectly sharp, and they
// have no noise, whatever the camera.

#define BAR_RANGE 16.0F  // Grey levels, which leaves room for a codec's ringing.
#define BAR_BORDER 2     // Lines beside a bar that a resizer or a codec has mixed with it.
#define LEAST_CONTENT 12

static bool is_flat(const float *range, stage_domain lines)
{
    for (int frame = 0; frame < lines.layers; frame++)
        if (range[frame * lines.height * lines.width] > BAR_RANGE)
            return false;
    return true;
}

static void trim_bars(const float *ranges, stage_domain lines, int32_t *start, int32_t *size)
{
    int first = 0, end = *size;
    while (first < end && is_flat(ranges + first, lines))
        first++;
    while (first < end && is_flat(ranges + end - 1, lines))
        end--;
    first += first > 0 ? BAR_BORDER : 0;
    end -= end < *size ? BAR_BORDER : 0;
    if (end - first >= LEAST_CONTENT) {
        *start = first;
        *size = end - first;
    }
}

region fov_survey_content(surveyor *s, stage_runner *runner, const window *w)
{
    const stage_domain lines = {MAX_OF(w->width, w->height), 2, w->neighbours + 1};
    RUN_STAGE(runner, measure_lines, lines, w);
    fov_stage_read(runner, w->findings, lines, s->findings);
    region content = {0, 0, w->width, w->height};
    trim_bars(s->findings, lines, &content.left, &content.width);
    trim_bars(s->findings + lines.width, lines, &content.top, &content.height);
    return content;
}

// A sharp edge bends and rises as much over one pixel as over two, and a soft one far less. Each
// reading is a line through the logarithms of such ratios, fitted on reduced photographs and clips.
#define FAINTEST_EDGE 3.0  // Grey levels. Below it, the bends are those of rounding.
#define TEXTURE_BIAS 0.045

static double read_blur(const double *means)
{
    double logs[EDGE_MEASURES];
    for (int i = 0; i < EDGE_MEASURES; i++)
        logs[i] = log(means[i] + 1) / 8;
    if (logs[EDGE_WIDE_BEND] < log(FAINTEST_EDGE))
        return NAN;
    const double by_bends = 0.168 + 0.425 * (logs[EDGE_WIDE_BEND] - logs[EDGE_BEND]) +
                            0.174 * (logs[EDGE_RISE] - logs[EDGE_BEND]);
    const double by_rises = 0.068 + 1.736 * (logs[EDGE_RISE] - logs[EDGE_STEP]) -
                            0.512 * (logs[EDGE_WIDE_RISE] - logs[EDGE_STEP]);
    // Bends read too soft where shapes are a few pixels wide, and rises too sharp in dense texture.
    return fmin(by_bends, by_rises + TEXTURE_BIAS);
}

softness fov_survey_blur(surveyor *s, stage_runner *runner, const window *w)
{
    const int columns = w->content.width - 2 * EDGE_REACH;
    const int rows = w->content.height - 2 * EDGE_REACH, frames = w->neighbours + 1;
    if (MIN_OF(w->content.width, w->content.height) < LEAST_CONTENT)
        return (softness){NAN, NAN};
    RUN_STAGE(runner, measure_edges, ((stage_domain){columns, 1, frames}), w);
    fov_stage_read(runner, w->findings, (stage_domain){columns, EDGE_SUMS, frames}, s->findings);

    const double share = 1 / ((double)columns * rows * frames);
    double means[EDGE_SUMS] = {0}, both[EDGE_MEASURES];
    for (int row = 0; row < frames * EDGE_SUMS; row++)
        for (int x = 0; x < columns; x++)
            means[row % EDGE_SUMS] += share * s->findings[row * columns + x];
    for (int i = 0; i < EDGE_MEASURES; i++)
        both[i] = (means[i] + means[EDGE_MEASURES + i]) / 2;
    return (softness){read_blur(both), fmax(read_blur(means), read_blur(means + EDGE_MEASURES))};
}

// The noise is the misfit that remains where the neighbours fit best: its 10th percentile. Where
// there is none at all, as in burnt-out sky or outside the frame, the picture says nothing.

#define NOISE_BINS 512
#define BINS_PER_GREY_LEVEL 32.0F
#define NO_MISFIT 0.125F
#define NOISE_COLUMNS 128     // Of each row, at least.
#define MISFIT_PER_NOISE 0.6  // That percentile, under white noise of sigma 1.

double fov_survey_noise(surveyor *s, stage_runner *runner, const window *w)
{
    const int row_step = CEIL_DIV(w->content.height, NOISE_ROWS);
    const int column_step = MAX_OF(w->content.width / NOISE_COLUMNS, 1);
    const stage_domain read = {w->content.width, w->content.height / row_step, w->neighbours};
    plane some_rows = shifted(w->misfit, w->content.left, w->content.top + row_step / 2);
    some_rows.stride *= row_step;
    fov_stage_read(runner, some_rows, read, s->findings);

    int counts[NOISE_BINS] = {0}, total = 0;
    for (int row = 0; row < read.layers * read.height; row++) {
        if (w->repeats >> row / read.height & 1)
            continue;
        for (int x = 0; x < read.width; x += column_step) {
            const float misfit = sqrtf(s->findings[row * read.width + x]);
            if (misfit >= NO_MISFIT) {
                counts[(int)fminf(misfit * BINS_PER_GREY_LEVEL, NOISE_BINS - 1)]++;
                total++;
            }
        }
    }
    int bin = 0;
    for (int so_far = counts[0]; 10 * so_far < total;)
        so_far += counts[++bin];
    return total ? (bin + 0.5) / (BINS_PER_GREY_LEVEL * MISFIT_PER_NOISE) : NAN;
}
