#include "ops/lanczos.h"

#include <math.h>

// sinc(d) sinc(d / 4), scaled to a sum of 1. From tap to tap sin(pi d) only changes sign, so it
// cancels, and the other sine turns by an eighth of a circle.
void fov_lanczos4_weights(float fraction, float weights[8])
{
    const float centre = fraction + 3;
    if (fabsf(centre - rintf(centre)) < 1e-6F) {
        weights[(int)rintf(centre)] = 1;
        return;
    }

    double sine = sin(centre * M_PI_4), cosine = cos(centre * M_PI_4);
    float sum = 0;
    for (int tap = 0; tap < 8; tap++) {
        const double angle = (centre - (float)tap) * M_PI_4;
        weights[tap] = (float)((tap % 2 ? -sine : sine) / (angle * angle));
        sum += weights[tap];
        const double turned = (sine - cosine) * M_SQRT1_2;
        cosine = (sine + cosine) * M_SQRT1_2;
        sine = turned;
    }
    for (int tap = 0; tap < 8; tap++)
        weights[tap] *= 1 / sum;
}
