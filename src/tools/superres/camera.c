#include "tools/superres/camera.h"

#define BICUBIC_SIGMA 0.39

// Cameras that read alike are mixed. Undoing too much blur rings, and costs far more than undoing
// too little; and a soft subject reads as a soft camera. So sigma lags the reading.
// A cubic narrower than these, alone, would make the solver diverge on a still scene.
static const struct {
    double reading;
    camera_kind kind;
} cameras[] = {
    {0.195, {0.15, 0.65, 0, 0}},         // No antialiasing.
    {0.25, {0.25, 0.68, 0.6, 0.1}},      // Too little.
    {0.28, {0.31, 0.85, 0.55, 0.4}},     // A sensor's pixel.
    {0.31, {0.37, 0.98, 0.6, 0.2}},      // That, or a resizer.
    {0.37, {BICUBIC_SIGMA, 1, 0.7, 0}},  // A resizer, or a lens.
    {0.44, {0.40, 1, 0.65, 0}},          // The same, of a soft subject.
    {0.55, {0.44, 1.1, 0.2, 0}},         // A soft lens.
};

static double clamp_to_unit(double value)
{
    return fmin(fmax(value, 0), 1);
}

camera_kind fov_camera_for(double reading)
{
    int i = 1;
    while (i < COUNT_OF(cameras) - 1 && reading > cameras[i].reading)
        i++;
    const camera_kind a = cameras[i - 1].kind, b = cameras[i].kind;
    const double start = cameras[i - 1].reading;
    const double part = clamp_to_unit((reading - start) / (cameras[i].reading - start));
    return (camera_kind){a.sigma + part * (b.sigma - a.sigma),
                         a.cubic_width + part * (b.cubic_width - a.cubic_width),
                         a.cubic_share + part * (b.cubic_share - a.cubic_share),
                         a.box_share + part * (b.box_share - a.box_share)};
}

camera_kind fov_camera_eased(camera_kind kind, double width, double to_cubic)
{
    to_cubic = clamp_to_unit(to_cubic);
    return (camera_kind){kind.sigma * width, kind.cubic_width * width,
                         kind.cubic_share + to_cubic * (1 - kind.cubic_share),
                         kind.box_share * (1 - to_cubic)};
}

camera_kind fov_camera_given(const superres_settings *settings)
{
    if (settings->blur == FOV_SUPERRES_BLUR_GAUSSIAN)
        return (camera_kind){settings->sigma / settings->scale, 1, 0, 0};
    return (camera_kind){BICUBIC_SIGMA, 1, 1, 0};
}

// What lies further out is not worth a tap.
int fov_camera_radius(const superres_settings *settings)
{
    if (settings->blur == FOV_SUPERRES_BLUR_GAUSSIAN)
        return MIN_OF((int)ceil(3 * settings->sigma), STAGE_MAX_RADIUS);
    const int scale = settings->scale;
    return settings->blur == FOV_SUPERRES_BLUR_BICUBIC ? 2 * scale - 1 : (3 * scale + 1) / 2;
}

// Keys's cubic with a = -0.5, stretched to `width` result pixels.
static stage_taps cubic_taps(double width, int radius)
{
    double weights[STAGE_MAX_RADIUS + 1] = {0};
    for (int i = 0; i <= radius && i < 2 * width; i++) {
        const double t = i / width;
        weights[i] = t <= 1 ? (1.5 * t - 2.5) * t * t + 1 : ((-0.5 * t + 2.5) * t - 4) * t + 2;
    }
    return fov_stage_normalised(weights, radius);
}

static stage_taps box_taps(double width, int radius)
{
    double weights[STAGE_MAX_RADIUS + 1] = {0};
    for (int i = 0; i <= radius; i++)
        weights[i] = clamp_to_unit(width / 2 + 0.5 - i);
    return fov_stage_normalised(weights, radius);
}

#define BOX_WIDTH 0.95  // Its partly covered end taps widen it.

stage_taps fov_camera_taps(camera_kind kind, const superres_settings *settings)
{
    // Sampling the estimate bilinearly blurs it too, which matters most on a coarse grid.
    const double pixel = settings->scale - 0.2 / settings->scale;
    const int radius = fov_camera_radius(settings);
    stage_taps taps = fov_stage_gaussian(kind.sigma * pixel, radius);
    const stage_taps cubic = cubic_taps(kind.cubic_width * pixel, radius);
    const stage_taps box = box_taps(BOX_WIDTH * pixel, radius);
    for (int i = 0; i <= radius; i++)
        taps.at[i] = (float)((1 - kind.cubic_share - kind.box_share) * taps.at[i] +
                             kind.cubic_share * cubic.at[i] + kind.box_share * box.at[i]);
    return taps;
}
