// A tile's windows. Neighbouring windows read neighbouring bytes, so a vector takes a whole tree
// for BYTES of them with seven plain loads. The few that outlast their neighbours go on alone.
#include "simd/narrow.h"
#include "tools/cascade/cells/pyramid.h"

enum {
    VECTOR_TREES = 256,  // Their scores fit in 16 bits.
    ROWS_AHEAD = 4,
    TREES_PER_LOOK = 4,
    FEW = 2,  // Windows that are quicker alone.
};

// Writes the 40 planes of one row of cells, less 128.
static void filter_row(const cell_pyramid *pyramid, level_tile tile, int y, int8_t *out)
{
    const cascade_plan *plan = pyramid->plan;
    const int64_t pitch = pyramid->scan_pitch, next = pyramid->levels[tile.level].pitch;
    const int width = tile.width + plan->columns - 1, last = MAX_OF(width - BYTES, 0);
    const int left = tile.x - plan->pad_x, row = tile.y + y - plan->pad_y;
    const uint8_t *above = channel_row(pyramid, tile.level, row - 1, 0) + left;
    const uint8_t *here = channel_row(pyramid, tile.level, row, 0) + left;
    const uint8_t *below = channel_row(pyramid, tile.level, row + 1, 0) + left;
    const uint8_t *later = channel_row(pyramid, tile.level, row + ROWS_AHEAD, 0) + left - 1;
    const vb flip = vb_set(INT8_MIN);
    for (int c = 0; c < CHANNELS; c++, above += next, here += next, below += next) {
        for (int x = 0; x < width + 64; x += 64)
            __builtin_prefetch(later + c * next + x);
        for (int start = 0; start < width; start += BYTES) {
            const int x = MIN_OF(start, last);
            int8_t *to = out + c * FILTERS * pitch + x;
            vb_store(to, vb_load(here + x) ^ flip);
            vb_store(to + pitch, vb_minus_saturated(vb_load(here + x + 1) ^ flip,
                                                    vb_load(here + x - 1) ^ flip));
            vb_store(to + 2 * pitch,
                     vb_minus_saturated(vb_load(below + x) ^ flip, vb_load(above + x) ^ flip));
            const vb upper = vb_average(vb_load(above + x - 1), vb_load(above + x + 1));
            const vb lower = vb_average(vb_load(below + x - 1), vb_load(below + x + 1));
            vb_store(to + 3 * pitch, vb_average(upper, lower) ^ flip);
        }
    }
}

INLINE vb choose(const scan_tree *tree, const int8_t *windows, int node, vb left, vb right)
{
    const vb features = vb_load(windows + tree->offsets[node]);
    return vb_select(vb_greater(features, vb_set(tree->thresholds[node])), right, left);
}

INLINE vb leaves_of(const scan_tree *tree, const int8_t *windows)
{
    vb lowest[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        lowest[i] =
            choose(tree, windows, 3 + i, vb_set(PICKS_ARE_FAST ? 2 * i : tree->leaves[2 * i]),
                   vb_set(PICKS_ARE_FAST ? 2 * i + 1 : tree->leaves[2 * i + 1]));
    const vb chosen = choose(tree, windows, 0, choose(tree, windows, 1, lowest[0], lowest[1]),
                             choose(tree, windows, 2, lowest[2], lowest[3]));
    if (!PICKS_ARE_FAST)
        return chosen;
    typedef int64_t words __attribute__((vector_size(BYTES)));
    int64_t leaves;
    memcpy(&leaves, tree->leaves, sizeof leaves);
    return (vb)vi_pick_bytes((vi)(leaves + (words){0}), (vi)chosen);
}

// Gives false if a tree rejects the window.
INLINE bool finish_alone(const scan_tree *tree, const scan_tree *end, const int8_t *window,
                         int32_t *score)
{
    int32_t sum = *score;
    for (; tree < end; tree++) {
        size_t node = 1 + (window[tree->offsets[0]] > tree->thresholds[0]);
        node = 2 * node + 1 + (window[tree->offsets[node]] > tree->thresholds[node]);
        node = 2 * node + 1 + (window[tree->offsets[node]] > tree->thresholds[node]);
        sum += tree->leaves[node - CELL_NODES];
        if (sum <= tree->rejection)
            return false;
    }
    *score = sum;
    return true;
}

INLINE void scan_windows(const cell_pyramid *pyramid, const search_job *job,
                         const cascade_level *level, const int8_t *windows, int x, int y,
                         uint64_t alive, hit_list *hits)
{
    const scan_tree *tree = pyramid->trees, *end = tree + level->tree_count;
    vs even = {0}, odd = {0};
    vs_mask even_alive = vs_greater(vs_set(1), even), odd_alive = even_alive;
    for (int looks = MIN_OF(level->tree_count, VECTOR_TREES) / TREES_PER_LOOK;
         looks > 0 && __builtin_popcountll(alive) > FEW; looks--) {
        for (int i = 0; i < TREES_PER_LOOK; i++, tree++) {
            const vs leaves = (vs)leaves_of(tree, windows), least = vs_set(tree->short_rejection);
            even += leaves << 8 >> 8;
            odd += leaves >> 8;
            even_alive &= vs_greater(even, least);
            odd_alive &= vs_greater(odd, least);
        }
        alive &= vs_interleaved_bits(even_alive, odd_alive);
    }
    int16_t scores[2][SHORTS];
    vs_store(scores[0], even);
    vs_store(scores[1], odd);
    for (; alive; alive &= alive - 1) {
        const int lane = __builtin_ctzll(alive);
        int32_t score = scores[lane % 2][lane / 2];
        if (finish_alone(tree, end, windows + lane, &score) && score >= job->least_score)
            hits_add(hits, hit_at(level, x + lane, y, score, job->first_index));
    }
}

void ISA_SYMBOL(fov_scan_tile)(const cell_pyramid *pyramid, const search_job *job, level_tile tile,
                               worker *self)
{
    const cascade_level *level = &pyramid->plan->levels[tile.level];
    const int64_t row_bytes = (int64_t)PLANES * pyramid->scan_pitch;
    int8_t *planes = self->scratch;
    for (int y = 0, filtered = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x += BYTES) {
            const uint64_t allowed =
                windows_allowed(job, level, tile.x + x, tile.y + y, MIN_OF(tile.width - x, BYTES));
            if (!allowed)
                continue;
            for (filtered = MAX_OF(filtered, y); filtered < y + pyramid->plan->rows; filtered++)
                filter_row(pyramid, tile, filtered, planes + filtered * row_bytes);
            scan_windows(pyramid, job, level, planes + y * row_bytes + x, tile.x + x, tile.y + y,
                         allowed, &self->hits);
        }
    }
}
