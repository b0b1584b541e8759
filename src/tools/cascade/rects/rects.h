// What OpenCV's models look at: ten channels of the image at one size, as integral images, and the
// trees fitted to each level.
#ifndef FOV_TOOLS_CASCADE_RECTS_RECTS_H
#define FOV_TOOLS_CASCADE_RECTS_RECTS_H

#include "core/isa.h"
#include "tools/cascade/search.h"
#include "tools/cascade/workers.h"

// The images are on the queue's device, and the rest in host memory.
typedef struct rect_features {
    search_setup setup;
    fov_image enlarged;  // Made on demand.
    fov_image channels;  // Each image's, one above the other.
    fov_image sums;      // CHANNELS planes an image.
    rect_tree *trees;
    int tree_count;
    float linear[256];  // The light that each byte stands for.
    fov_buffer *linear_there;
    crew team;
} rect_features;

// Takes zeroed features, which need freeing even if this fails.
fov_status fov_rects_create(const search_setup *setup, rect_features *features);
void fov_rects_free(rect_features *features);

// Makes the channels and sums of the job's images.
fov_status fov_rects_build(rect_features *features, const search_job *job);

// Each row of cells takes this many rows of int32_t, of the pixels and RECT_ROW_SLACK more.
#define RECT_SCRATCH_ROWS (4 * (CELL + 2) + CHANNELS)
#define RECT_ROW_SLACK 128

typedef void rect_cells_fn(const rect_features *features, const search_job *job, int y,
                           int32_t *scratch);
typedef void rect_scan_fn(const rect_features *features, const search_job *job,
                          const cascade_level *level, int y, hit_list *hits);
ISA_DECLARE(rect_cells_fn, fov_rect_cells_row);
ISA_DECLARE(rect_scan_fn, fov_rect_scan_row);

#endif
