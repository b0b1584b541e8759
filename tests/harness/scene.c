#include "harness/scene.h"

#include <math.h>

#define AMPLITUDE 9.0  // Sums of the waves then stay within 0 to 255, all but once in 10,000.

scene random_scene(test_case *t, double shortest, double longest)
{
    scene made;
    for (int i = 0; i < SCENE_WAVES; i++) {
        const double frequency =
            2 * M_PI / shortest / pow(longest / shortest, i / (SCENE_WAVES - 1.0));
        const double angle = 2.4 * i + random_real(t, 0, 0.5);  // The golden angle spreads them.
        made.waves[i] = (struct wave){frequency * cos(angle), frequency * sin(angle),
                                      random_real(t, 0, 2 * M_PI)};
    }
    return made;
}

static double brightness(const scene *subject, double x, double y, double blur)
{
    double sum = 128;
    for (const struct wave *wave = subject->waves; wave < subject->waves + SCENE_WAVES; wave++) {
        const double fading = blur * hypot(wave->along_x, wave->along_y);
        sum += AMPLITUDE * exp(-fading * fading / 2) *
               sin(wave->along_x * x + wave->along_y * y + wave->phase);
    }
    return sum;
}

fov_image photograph(const scene *subject, camera view, shape size)
{
    const fov_image image = host_image(size, FOV_U8);
    for (int64_t pixel = 0; pixel < element_count(&image) / size.channels; pixel++) {
        const int64_t x = pixel % size.width, y = pixel / size.width;
        const double value =
            brightness(subject, view.x + x * view.pitch, view.y + y * view.pitch, view.blur);
        for (int channel = 0; channel < size.channels; channel++)
            set_element(&image, pixel * size.channels + channel, value * (1 - 0.2 * channel));
    }
    return image;
}
