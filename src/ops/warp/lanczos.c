// Lanczos's weights at each step of the grid, which every back end reads.
#include "ops/warp/warp.h"

#include <pthread.h>

// sinc(d) * sinc(d / 4), but for the factor sin(pi * d), whose size all taps share.
static void lanczos4(float t, float *weights)
{
    if (t == 0) {
        weights[3] = 1;
        return;
    }
    float sum = 0;
    for (int tap = 0; tap < MOST_TAPS; tap++) {
        const double angle = (t + 3 - (float)tap) * M_PI_4;
        weights[tap] = (float)((tap % 2 ? -1 : 1) * sin(angle) / (angle * angle));
        sum += weights[tap];
    }
    for (int tap = 0; tap < MOST_TAPS; tap++)
        weights[tap] *= 1 / sum;
}

// What rounding lost goes to the largest of the four weights just past the centre, and what it
// gained comes off the smallest.
static void fix_rounding(const float *across, const float *down, float fixes[4])
{
    float lost = BYTE_WEIGHT_ONE, four[4];
    for (int row = 0; row < MOST_TAPS; row++)
        for (int tap = 0; tap < MOST_TAPS; tap++)
            lost -= rintf(down[row] * across[tap] * BYTE_WEIGHT_ONE);
    int chosen = 0;
    for (int i = 0; i < 4; i++) {
        four[i] =
            rintf(down[MOST_TAPS / 2 + i / 2] * across[MOST_TAPS / 2 + i % 2] * BYTE_WEIGHT_ONE);
        if (lost > 0 ? four[i] > four[chosen] : four[i] < four[chosen])
            chosen = i;
    }
    fixes[chosen] = lost / BYTE_WEIGHT_ONE;
}

static float table[TABLE_FLOATS];

static void fill_table(void)
{
    for (int step = 0; step < GRID_STEPS; step++)
        lanczos4((float)step / GRID_STEPS, table + step * MOST_TAPS);
    for (int y = 0; y < GRID_STEPS; y++)
        for (int x = 0; x < GRID_STEPS; x++)
            fix_rounding(table + x * MOST_TAPS, table + y * MOST_TAPS,
                         table + TABLE_FIXES + (y * GRID_STEPS + x) * 4);
}

const float *fov_lanczos4_table(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return table;
}
