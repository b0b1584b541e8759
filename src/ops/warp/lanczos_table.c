// Lanczos's weights at each step of the grid, which every back end reads.
#include "ops/lanczos.h"
#include "ops/warp/warp.h"

#include <pthread.h>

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
        fov_lanczos4_weights((float)step / GRID_STEPS, table + step * MOST_TAPS);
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
