// The host's half of the survey: it reads the stages' findings back and draws conclusions.
#include "tools/superres/surveyor.h"

#include <foveal/superres.h>

#include <stdlib.h>

#define SPOTS (SPOTS_ACROSS * SPOTS_DOWN)

// What the host reads of a frame, at most.
#define NOISE_ROWS 32
#define DETAIL_BANDS 96
#define BAND_ROWS 3
#define SOME_COLUMNS 128  // It uses this many of each row, at least.

fov_status fov_survey_plan(surveyor *s, stage_runner *runner, window *w, int radius)
{
    const int length = MAX_OF(w->width, w->height);
    w->spots = fov_stage_layers(runner, SPOTS_ACROSS, SPOTS_DOWN, w->slots);
    w->findings = fov_stage_layers(runner, length, EDGE_SUMS, radius + 1);
    const int rows_read = MAX_OF((radius + 1) * NOISE_ROWS, DETAIL_BANDS * BAND_ROWS);
    *s = (surveyor){
        .spots = calloc((size_t)w->slots * SPOTS, sizeof *s->spots),
        .findings = calloc((size_t)rows_read * (size_t)length, sizeof(float)),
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

// A codec goes on refining a repeated picture, which changes it but does not move it.
static bool only_repeats(frame_change change, frame_change liveliest)
{
    return change.is_repeat ||
           (4 * liveliest.moved > liveliest.textured && 4 * change.moved < liveliest.moved);
}

double fov_survey_window(surveyor *s, stage_runner *runner, window *w, int64_t index, int64_t count,
                         int radius)
{
    frame_change changes[FOV_SUPERRES_MAX_RADIUS], liveliest = {0};
    for (w->neighbours = 0; w->neighbours < MIN_OF(count - 1 - index, radius); w->neighbours++) {
        const frame_change change =
            fov_survey_change(s, runner, w, index + 1 + w->neighbours, count);
        if (change.is_cut)
            break;
        changes[w->neighbours] = change;
        if (change.moved > liveliest.moved)
            liveliest = change;
    }
    int textured = 0, moved = 0;
    for (int i = 0; i < w->neighbours; i++) {
        if (only_repeats(changes[i], liveliest)) {
            w->repeats |= 1U << i;
        } else {
            textured += changes[i].textured;
            moved += changes[i].moved;
        }
    }
    return w->neighbours ? 1 - (double)moved / MAX_OF(textured, 1) : NAN;
}

// Bars are lines at an edge that are flat, but for any noise and subtitles. Their border is
// perfectly sharp, whatever the camera.

// The range of a flat line: a share of the greatest, within these grey levels.
#define FLAT_SHARE 0.25F
#define CLEAN_BAR_RANGE 16.0F
#define NOISY_BAR_RANGE 40.0F

// Lines beside a bar that a resizer or a codec has mixed with it.
#define LEAST_BAR_BORDER 2
#define MOST_BAR_BORDER 8

#define LEAST_CONTENT 12

typedef struct run {
    int first, end;
} run;

// Leaves each line's mean range over the frames in the first layer, and gives a flat line's most.
static float pool_ranges(float *ranges, stage_domain lines, int count)
{
    float greatest = 0;
    for (int i = 0; i < count; i++) {
        for (int frame = 1; frame < lines.layers; frame++)
            ranges[i] += ranges[frame * lines.height * lines.width + i];
        ranges[i] /= (float)lines.layers;
        greatest = fmaxf(greatest, ranges[i]);
    }
    return fminf(fmaxf(FLAT_SHARE * greatest, CLEAN_BAR_RANGE), NOISY_BAR_RANGE);
}

// The longest run of lines that are not flat, which leaves subtitles out. Where none is long, as on
// a page of print, all from the first to the last.
static run find_picture(const float *ranges, int count, float flat)
{
    run all = {count, 0}, longest = {0, 0};
    for (int i = 0, first = 0; i < count; i++) {
        if (ranges[i] <= flat) {
            first = i + 1;
            continue;
        }
        all = (run){MIN_OF(all.first, i), i + 1};
        if (i + 1 - first > longest.end - longest.first)
            longest = (run){first, i + 1};
    }
    return 2 * (longest.end - longest.first) > all.end - all.first ? longest : all;
}

static void trim_bars(float *ranges, stage_domain lines, int32_t *start, int32_t *size)
{
    run kept = find_picture(ranges, *size, pool_ranges(ranges, lines, *size));
    const int border =
        MIN_OF(MAX_OF((kept.end - kept.first) / 24, LEAST_BAR_BORDER), MOST_BAR_BORDER);
    kept.first += kept.first > 0 ? border : 0;
    kept.end -= kept.end < *size ? border : 0;
    if (kept.end - kept.first >= LEAST_CONTENT) {
        *start = kept.first;
        *size = kept.end - kept.first;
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

static double square(double value)
{
    return value * value;
}

// Of the frame in hand, by squares, so that all of its detail has a say.
static void read_detail(surveyor *s, stage_runner *runner, const window *w, softness *found)
{
    const int width = w->content.width, starts = w->content.height - BAND_ROWS + 1;
    const int row_step = CEIL_DIV(starts, DETAIL_BANDS),
              column_step = MAX_OF(width / SOME_COLUMNS, 1);
    const stage_domain read = {width, BAND_ROWS, CEIL_DIV(starts, row_step)};
    plane bands = shifted(own_luma(w), w->content.left, w->content.top);
    bands.layer_size = row_step * bands.stride;
    fov_stage_read(runner, bands, read, s->findings);

    double steps = 0, rises = 0, count = 0;
    for (int band = 0; band < read.layers; band++) {
        const float *row = s->findings + (band * BAND_ROWS + 1) * width;
        for (const float *at = row + 1; at < row + width - 1; at += column_step) {
            steps += (square(at[1] - *at) + square(at[-1] - *at) + square(at[width] - *at) +
                      square(at[-width] - *at)) /
                     2;
            count += 2;
            rises += square(at[1] - at[-1]) + square(at[width] - at[-width]);
        }
    }
    found->usual_step = steps / count;
    found->usual_rise = rises / count;
}

softness fov_survey_blur(surveyor *s, stage_runner *runner, const window *w)
{
    const int columns = w->content.width - 2 * EDGE_REACH;
    const int rows = w->content.height - 2 * EDGE_REACH, frames = w->neighbours + 1;
    if (MIN_OF(w->content.width, w->content.height) < LEAST_CONTENT)
        return UNKNOWN_SOFTNESS;
    RUN_STAGE(runner, measure_edges, ((stage_domain){columns, 1, frames}), w);
    fov_stage_read(runner, w->findings, (stage_domain){columns, EDGE_SUMS, frames}, s->findings);

    const double share = 1 / ((double)columns * rows * frames);
    double means[EDGE_SUMS] = {0}, both[EDGE_MEASURES];
    for (int row = 0; row < frames * EDGE_SUMS; row++)
        for (int x = 0; x < columns; x++)
            means[row % EDGE_SUMS] += share * s->findings[row * columns + x];
    for (int i = 0; i < EDGE_MEASURES; i++)
        both[i] = (means[i] + means[EDGE_MEASURES + i]) / 2;
    const double overall = read_blur(both);
    if (isnan(overall))
        return UNKNOWN_SOFTNESS;
    softness found = {overall, fmax(read_blur(means), read_blur(means + EDGE_MEASURES)),
                      log((both[EDGE_RISE] + 1) / (both[EDGE_STEP] + 1)) / 8};
    read_detail(s, runner, w, &found);
    return found;
}

// The noise is the misfit that remains where the neighbours fit best: its 10th percentile. Where
// there is none at all, as in burnt-out sky or outside the frame, the picture says nothing.

#define NOISE_BINS 512
#define BINS_PER_GREY_LEVEL 32.0F
#define NO_MISFIT 0.125F
#define MISFIT_PER_NOISE 0.6  // That percentile, under white noise of sigma 1.

double fov_survey_noise(surveyor *s, stage_runner *runner, const window *w)
{
    const int row_step = CEIL_DIV(w->content.height, NOISE_ROWS);
    const int column_step = MAX_OF(w->content.width / SOME_COLUMNS, 1);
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
