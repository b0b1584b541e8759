// What a CPU's screen does: it takes a tile of queries through a strip of train rows.
//
// Train codes lie in panels: one unit of each of the panel's rows, then the next unit of each. So a
// vector holds many rows, the query is broadcast, and no sum crosses lanes.
#ifndef FOV_MATCH_STRIP_CPU_H
#define FOV_MATCH_STRIP_CPU_H

#include "tools/match/steps_cpu.h"

enum {
    STEP_BYTES = 8,
    STRIP_ROWS = 576,  // At most. A multiple of 64 and of every panel.
};

typedef struct cpu_strip {
    const uint8_t *queries, *panels;
    const int32_t *terms;  // What each row's sum starts from.
    const int32_t *limits;
    int64_t code_bytes;
    int rows;
    int32_t (*sums)[STRIP_ROWS];
} cpu_strip;

// Gives a bit for each query that may have a sum within its limit, and stores those queries' sums.
typedef unsigned screen_function(const cpu_strip *strip);

// A bit for each lane that is at most the limit.
INLINE unsigned lanes_within(vi sums, int32_t limit)
{
#if defined(FOV_FOR_AVX512)
    return _mm512_cmple_epi32_mask((vx)sums, (vx)vi_set(limit));
#else
    return vi_mask_bits(sums > limit) ^ ((1U << LANES) - 1);
#endif
}

#endif
