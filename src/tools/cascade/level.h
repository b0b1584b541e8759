// Levels, the windows on them and the hits among those, on the host and in kernels.
#ifndef FOV_TOOLS_CASCADE_LEVEL_H
#define FOV_TOOLS_CASCADE_LEVEL_H

#include "ops/border.h"
#include "tools/cascade/tree.h"

// One size of object. Windows are numbered through all levels, row by row.
typedef struct cascade_level {
    int32_t first_window, columns, rows;
    // Suppression compares these boxes: that of the first window, and the step to the next.
    float x, y, width, height, step_x, step_y;
    float probe_x, probe_y;  // The roi's pixel for the first window.
    int32_t tree_count;

    int32_t cells_x, cells_y, halving;  // Only for our models.
    int32_t octave, first_tree;         // Only for OpenCV's,
    float ratio;                        // as is the level's scale over its octave's.
} cascade_level;

typedef struct cascade_hit {
    float x, y, width, height;
    int32_t score, window, index;
} cascade_hit;

// The last level that starts at or before the window.
DEVICE int level_of_window(GLOBAL const cascade_level *levels, int count, int window)
{
    int low = 0;
    for (int step = 128; step > 0; step /= 2)
        if (low + step < count && levels[low + step].first_window <= window)
            low += step;
    return low;
}

DEVICE cascade_hit hit_at(GLOBAL const cascade_level *level, int x, int y, int32_t score, int index)
{
    const cascade_hit hit = {level->x + (float)x * level->step_x,
                             level->y + (float)y * level->step_y,
                             level->width,
                             level->height,
                             score,
                             level->first_window + y * level->columns + x,
                             index};
    return hit;
}

DEVICE int probe_column(GLOBAL const cascade_level *level, int x, int width)
{
    return clamp_index((int)(level->probe_x + (float)x * level->step_x), width);
}

DEVICE int probe_row(GLOBAL const cascade_level *level, int y, int height)
{
    return clamp_index((int)(level->probe_y + (float)y * level->step_y), height);
}

// Equal scores go by level, then by row, then by column.
DEVICE bool is_better(int32_t score, int32_t window, int32_t other_score, int32_t other_window)
{
    return score > other_score || (score == other_score && window < other_window);
}

DEVICE float shared_length(float a, float a_length, float b, float b_length)
{
    const float a_end = a + a_length, b_end = b + b_length;
    return (a_end < b_end ? a_end : b_end) - (a > b ? a : b);
}

// Whether they share over 65% of the smaller.
DEVICE bool hits_overlap(cascade_hit a, cascade_hit b)
{
    const float across = shared_length(a.x, a.width, b.x, b.width);
    const float down = shared_length(a.y, a.height, b.y, b.height);
    const float a_area = a.width * a.height, b_area = b.width * b.height;
    return across > 0 && 20 * (across * down) > 13 * (a_area < b_area ? a_area : b_area);
}

#endif
