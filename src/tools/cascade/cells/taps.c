#include "tools/cascade/cells/taps.h"

#include "ops/resize/axis.h"

#include <stdlib.h>

fov_status fov_level_taps(const cascade_plan *plan, int level, bool down, cell_tap *taps)
{
    const cascade_level *at = &plan->levels[level];
    const int inputs = halved(down ? plan->height : plan->width, at->halving);
    const int cells = down ? at->cells_y : at->cells_x, outputs = CELL * cells;
    const resize_axis axis = {.scale = (double)outputs / inputs,
                              .inputs = inputs,
                              .outputs = outputs,
                              .filter = FILTER_LINEAR,
                              .taps = 2,
                              .fixed_point = true,
                              .is_vertical = down};
    fov_bytes table;
    TRY(fov_axis_table(&axis, &table));
    for (int i = 0; i < tap_count(cells); i++) {
        const int output = clamp_index(i - PIXEL_HALO, outputs);
        const int first = axis_firsts(&table)[output];
        const float *weights = axis_weights(&axis, &table, output);
        taps[i] = (cell_tap){(uint16_t)clamp_index(first, inputs),
                             (uint16_t)clamp_index(first + 1, inputs), (int16_t)weights[0],
                             (int16_t)weights[1]};
    }
    free(table.data);
    return FOV_OK;
}
