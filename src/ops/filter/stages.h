// How the CPU runs a filter on a strip of columns. Stage 0 is the source, with its borders.
// Each later stage combines lines of earlier ones. All advance by one line for
// each line of the source, and keep as many as are still needed, so they stay in the nearest cache.
#ifndef FOV_OPS_FILTER_STAGES_H
#define FOV_OPS_FILTER_STAGES_H

#include "ops/filter/loops.h"

#define MAX_STAGES 5  // The source, and two for each window.

typedef struct stage_tap {
    int32_t stage;
    int32_t age;     // 0 for that stage's latest line.
    int64_t offset;  // In bytes.
} stage_tap;

typedef struct filter_stage {
    tap_loop *loop;
    line_taps taps;  // All but where their lines are.
    int first_tap;
    fov_depth depth;  // Of its lines.
    int lag;          // Lines of the source that pass before its first.
    int runs_over;    // Lines, if it is a running sum. Its own line and the oldest join it later.
    int kept;         // Lines.
    int planes;       // In each line.
    int64_t reach;    // Elements that it has more than the strip.
    int64_t beyond;   // The same with what loops read and drop: a multiple of BLOCK.
} filter_stage;

typedef struct filter_stages {
    int count, tap_count;
    bool must_finish;  // The last stage gives numbers that are not yet dst's elements.
    filter_stage of[MAX_STAGES];
    stage_tap *taps;
    any_number *weights;  // Shares the memory of the taps.
} filter_stages;

// The caller frees stages->taps.
fov_status fov_plan_stages(const filter_plan *plan, const filter_loops *loops,
                           filter_stages *stages);

#endif
