#include "tools/superres/shot.h"

#include "tools/superres/camera.h"
#include "tools/superres/subject.h"

#include <string.h>

shot fov_shot_start(int64_t first_frame)
{
    shot started = {first_frame};
    for (int i = 0; i < PROBES_KEPT; i++)
        started.probes[i] = (probe){UNKNOWN_SOFTNESS, NAN, NAN};
    return started;
}

void fov_shot_add(shot *current, probe latest)
{
    memmove(current->probes + 1, current->probes, (PROBES_KEPT - 1) * sizeof(probe));
    current->probes[0] = latest;
}

typedef struct average {
    double sum;
    int count;
} average;

static void include(average *of, double value)
{
    if (!isnan(value))
        *of = (average){of->sum + value, of->count + 1};
}

static double mean_or(average of, double otherwise)
{
    return of.count ? of.sum / of.count : otherwise;
}

#define USUAL_READING 0.32

static probe pooled(const shot *current)
{
    average overall = {0}, softer_axis = {0}, sharpest_rise = {0};
    average usual_step = {0}, usual_rise = {0}, noise = {0}, stillness = {0};
    for (const probe *each = current->probes; each < current->probes + PROBES_KEPT; each++) {
        include(&overall, each->blur.overall);
        include(&softer_axis, each->blur.softer_axis);
        include(&sharpest_rise, each->blur.sharpest_rise);
        include(&usual_step, each->blur.usual_step);
        include(&usual_rise, each->blur.usual_rise);
        include(&noise, each->noise);
        include(&stillness, each->stillness);
    }
    return (probe){{mean_or(overall, USUAL_READING), mean_or(softer_axis, USUAL_READING),
                    mean_or(sharpest_rise, NAN), mean_or(usual_step, NAN),
                    mean_or(usual_rise, NAN)},
                   mean_or(noise, 0),
                   mean_or(stillness, 1)};
}

// 0 at `from` and before it, and 1 at `to` and beyond.
static double ramp(double value, double from, double to)
{
    return fmin(fmax((value - from) / (to - from), 0), 1);
}

// In the frames' pixels, as readings are.
#define SUBJECT_BLUR 0.012  // What the result's own softness adds, for each scale below 4.
#define NOISY_CAUTION 0.03
#define STILL_CAUTION 0.06

#define SENSOR_NOISE 1.7  // Grey levels. Aliasing alone seldom leaves this much.

static double judge_blur(probe found, int scale)
{
    double reading = found.blur.overall;
    // Fine print reads as sharp across its strokes. Noise shows that a sensor took it, and would
    // come through too sharp a camera as a grid if the scene moves.
    const double likelier = fmin(found.blur.softer_axis + NOISY_CAUTION, SENSOR_READING);
    reading += ramp(found.noise, SOME_NOISE, SENSOR_NOISE) * ramp(found.stillness, 1, 0.5) *
               fmax(likelier - reading, 0);
    reading -= SUBJECT_BLUR * (4 - scale);
    // A still scene has less to gain from a doubtful blur, and as much to lose.
    reading -= found.stillness * STILL_CAUTION *
               ramp(reading, USUAL_READING, USUAL_READING - STILL_CAUTION);
    return rounded(reading, 400);
}

// Aliasing that no motion undoes is noise, and bicubic is then near the best that can be done.
typedef struct aliasing_policy {
    double least_reading;  // A camera much narrower than a result's pixel ends in bilinear.
    double extra_prior;    // For each frame of a still window, in clean priors.
    double detail;         // Of a still scene.
} aliasing_policy;

// At x2, x3 and x4.
static const aliasing_policy policies[] = {{0.228, 0.5, 0.25}, {0.217, 0.5, 0.7}, {0.195, 1, 1}};

#define CLEAN_NOISE 0.65  // Grey levels: what rounding to 8 bits and our own model leave.
#define MOST_NOISE 10     // Times that.

shot_model fov_shot_model(const shot *current, const superres_settings *settings)
{
    const int scale = settings->scale;
    const probe found = pooled(current);
    const aliasing_policy policy = policies[scale - 2];
    camera_kind camera = fov_camera_given(settings);
    restraint held = NO_RESTRAINT;
    double aliasing = 0;
    if (settings->blur == FOV_SUPERRES_BLUR_AUTO) {
        const double reading = judge_blur(found, scale);
        held = fov_subject_restraint(found, scale);
        camera = fov_camera_eased(fov_camera_for(fmax(reading, policy.least_reading)), held.width,
                                  held.to_cubic);
        aliasing = ramp(reading, SENSOR_READING - NOISY_CAUTION, policy.least_reading);
    }
    const double noise = rounded(found.noise, 100), clean = settings->prior_weight * held.prior;
    const double noisiness = fmin(fmax(noise / CLEAN_NOISE, 1), MOST_NOISE);
    const double extra_prior = aliasing * policy.extra_prior;
    return (shot_model){
        .summary = {current->first_frame, rounded(camera.sigma * scale, 100), noise},
        .camera = fov_camera_taps(camera, settings),
        .tolerance = (float)(settings->tolerance * held.tolerance),
        .prior_weight = (float)(clean * sqrt(noisiness) * (settings->tolerance + extra_prior)),
        .prior_per_neighbour = (float)(settings->prior_weight * extra_prior * found.stillness),
        .detail = (float)(held.detail * (1 - (1 - policy.detail) * aliasing * found.stillness)),
    };
}
