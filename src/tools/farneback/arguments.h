// What the host hands to Farnebäck's stages.
#ifndef FOV_TOOLS_FARNEBACK_ARGUMENTS_H
#define FOV_TOOLS_FARNEBACK_ARGUMENTS_H

#include "tools/stage/plane.h"

#define FIT_MAX_RADIUS 32

// The layers of an expansion: the coefficients of the quadratic that fits around each pixel.
enum {
    TERM_X,
    TERM_Y,
    TERM_XX,
    TERM_YY,
    TERM_XY,
    TERM_COUNT
};

// The layers of the normal equations G d = h for the displacement d.
enum {
    G_XX,
    G_XY,
    G_YY,
    H_X,
    H_Y,
    EQUATION_COUNT
};

typedef struct fit_weights {
    int32_t radius;
    // A Gaussian from the centre outwards, and the same times the distance and times its square.
    float plain[FIT_MAX_RADIUS + 1], first[FIT_MAX_RADIUS + 1], second[FIT_MAX_RADIUS + 1];
    // The entries of the fit's inverse Gram matrix that turn moments into coefficients.
    float linear, square, square_of_mean, mixed;
} fit_weights;

typedef struct fit_arguments {
    plane image, moments, expansion;
    int32_t width, height;
    fit_weights weights;
} fit_arguments;

// Where a step takes its displacement from.
enum {
    START_AT_ZERO,
    START_FROM_FIELD,
    START_FROM_POOLED
};

typedef struct step_arguments {
    plane from, to;  // Expansions.
    plane field, equations, pooled;
    int32_t width, height;
    int32_t start;
    int32_t is_last;  // It writes the field, and no equations.
    float field_gain;
} step_arguments;

#endif
