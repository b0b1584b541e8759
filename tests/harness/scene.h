// A scene of sine waves. Its value is known at any position and under any Gaussian blur, which
// gives motion and super-resolution a truth that owes nothing to an interpolator.
#ifndef FOV_TESTS_SCENE_H
#define FOV_TESTS_SCENE_H

#include "harness/harness.h"

#define SCENE_WAVES 24

typedef struct scene {
    struct wave {
        double along_x, along_y, phase;  // Radians a pixel, and radians.
    } waves[SCENE_WAVES];
} scene;

// Wavelengths, in pixels, are spread evenly over the octaves between the two.
scene random_scene(test_case *t, double shortest, double longest);

typedef struct camera {
    double x, y;  // Where the first pixel lies in the scene.
    double pitch;
    double blur;  // Sigma, in the scene's pixels.
} camera;

// u8 in host memory. Colour is tinted differently in each channel.
fov_image photograph(const scene *subject, camera view, shape size);

#endif
