// OpenCV's channels for a row of cells, and the scan of a row of windows.
#include "tools/cascade/pixels_cpu.h"
#include "tools/cascade/rects/lanes.h"
#include "tools/cascade/rects/rects.h"

#include <stdlib.h>

enum {
    TREES_PER_LOOK = 4,
    FEW = 1,  // Windows that are quicker alone.
};

// Writes a row's grey, between its mirrored neighbours, and then its three colours.
static void split_row(const search_job *job, int y, int width, int64_t pitch, int32_t *out)
{
    const uint8_t *row = fov_row(&job->images, 0, y);
    for (int x = 0; x < width; x += PIXELS_AT_ONCE) {
        vi bytes[3], rgb[3];
        load_colours(row, job->images.channels, job->order == FOV_ORDER_RGB, x, width, bytes);
        FOR_PLANES (part, 4) {
            FOR_PLANES (c, 3) {
                rgb[c] = vi_widen(bytes[c], 1, part);
                vi_store(out + (c + 1) * pitch + x + part * LANES, rgb[c]);
            }
            vi_store(out + 1 + x + part * LANES, grey_of(rgb[0], rgb[1], rgb[2]));
        }
    }
    out[0] = out[2];
    out[width + 1] = out[width - 1];
}

void ISA_SYMBOL(fov_rect_cells_row)(const rect_features *features, const search_job *job, int y,
                                    int32_t *scratch)
{
    const int cells_x = features->channels.width, cells_y = features->channels.height / CHANNELS;
    const int width = CELL * cells_x, last = CELL * cells_y - 1;  // Rows mirror about 0 and this.
    const int64_t pitch = width + RECT_ROW_SLACK;
    for (int i = 0; i < CELL + 2; i++)
        split_row(job, last - abs(last - abs(CELL * y + i - 1)), width, pitch,
                  scratch + 4 * i * pitch);

    int32_t *columns = scratch + 4 * (CELL + 2) * pitch;
    for (int x = 0; x < width; x += LANES) {
        vi sums[CHANNELS] = {{0}};
        for (int i = 0; i < CELL; i++) {
            const int32_t *above = scratch + 4 * i * pitch + x, *red = above + 5 * pitch;
            vi greys[9];
            UNROLL
            for (int k = 0; k < 9; k++)
                greys[k] = vi_load(above + k / 3 * 4 * pitch + k % 3);
            add_gradient(greys, sums);
            add_colour(vf_gather(features->linear, vi_load(red)),
                       vf_gather(features->linear, vi_load(red + pitch)),
                       vf_gather(features->linear, vi_load(red + 2 * pitch)), sums);
        }
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            vi_store(columns + c * pitch + x, sums[c]);
    }
    for (int c = 0; c < CHANNELS; c++) {
        const int32_t *restrict sums = columns + c * pitch;
        uint8_t *restrict out = fov_row(&features->channels, 0, c * cells_y + y);
        for (int64_t x = 0; x < cells_x; x++)
            out[x] = (uint8_t)cell_mean(sums[4 * x] + sums[4 * x + 1] + sums[4 * x + 2] +
                                        sums[4 * x + 3]);
    }
}

INLINE vi choose(const rect_node *node, const int32_t *windows, vi left, vi right)
{
    const int32_t *top = windows + node->corner, *bottom = top + node->down;
    const vi sums = (vi_load(bottom + node->across) - vi_load(bottom)) -
                    (vi_load(top + node->across) - vi_load(top));
    return vi_select(sums > node->threshold, right, left);
}

// Gives false if a tree rejects the window.
INLINE bool finish_alone(const rect_tree *tree, const rect_tree *end, const int32_t *window,
                         int32_t *score)
{
    int32_t sum = *score;
    for (; tree < end; tree++) {
        sum += rect_leaf(tree, window);
        if (sum <= tree->rejection)
            return false;
    }
    *score = sum;
    return true;
}

// Neighbouring windows read neighbouring sums, so they share vectors until few are left.
void ISA_SYMBOL(fov_rect_scan_row)(const rect_features *features, const search_job *job,
                                   const cascade_level *level, int y, hit_list *hits)
{
    const rect_tree *first = features->trees + level->first_tree, *end = first + level->tree_count;
    for (int x = 0; x < level->columns; x += LANES) {
        const int32_t *windows = (const int32_t *)fov_row(&features->sums, 0, y) + x;
        uint64_t alive = windows_allowed(job, level, x, y, MIN_OF(level->columns - x, LANES));
        const rect_tree *tree = first;
        vi scores = {0}, passed = vi_set(-1);
        while (end - tree >= TREES_PER_LOOK && __builtin_popcountll(alive) > FEW) {
            for (int i = 0; i < TREES_PER_LOOK; i++, tree++) {
                const int32_t *leaves = tree->leaves;
                scores +=
                    choose(tree->nodes, windows,
                           choose(tree->nodes + 1, windows, vi_set(leaves[0]), vi_set(leaves[1])),
                           choose(tree->nodes + 2, windows, vi_set(leaves[2]), vi_set(leaves[3])));
                passed &= scores > tree->rejection;
            }
            alive &= vi_mask_bits(passed);
        }
        for (; alive; alive &= alive - 1) {
            const int lane = __builtin_ctzll(alive);
            int32_t score = scores[lane];
            if (finish_alone(tree, end, windows + lane, &score) && score >= job->least_score)
                hits_add(hits, hit_at(level, x + lane, y, score, job->first_index));
        }
    }
}
