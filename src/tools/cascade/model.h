// The cascade engine, in reading order:
//   model.c, format.c   checked models, and their file
//   detector.c          the entry point: plan.c chooses levels, a search finds hits, hits.c sorts
//   cells/              our features: the pyramid of channels and its scan, on the CPU and a GPU
//   rects/              the same for OpenCV's
//   gpu/                the scan and suppression of both kinds on a GPU
//   train/              makes models of the first kind
#ifndef FOV_TOOLS_CASCADE_MODEL_H
#define FOV_TOOLS_CASCADE_MODEL_H

#include "core/backend.h"
#include "tools/cascade/tree.h"

#include <foveal/cascade.h>

#include <stdatomic.h>

// A tree of an integral model before it is fitted to a level.
typedef struct octave_tree {
    fov_cascade_feature features[RECT_NODES];
    float thresholds[RECT_NODES];
    int32_t leaves[RECT_LEAVES];
    int32_t rejection;
} octave_tree;

typedef struct model_octave {
    int scale, tree_count;
    octave_tree *trees;
} model_octave;

struct fov_cascade {
    fov_cascade_info info;
    atomic_int references;
    int32_t score_one;  // What stands for a score of 1: a power of two.

    cell_tree *trees;  // FOV_CASCADE_CELLS.
    fov_bytes file;

    int octave_count;  // FOV_CASCADE_INTEGRAL.
    model_octave octaves[FOV_CASCADE_MAX_OCTAVES];
};

// The window in cells.
static inline int window_columns(const fov_cascade_info *info)
{
    return info->window_width / CELL;
}

static inline int window_rows(const fov_cascade_info *info)
{
    return info->window_height / CELL;
}

// The window and object make sense. Messages start with the field's name.
fov_status fov_cascade_check_window(const fov_cascade_info *info);

// A model's trees, of FOV_CASCADE_CELLS, as a file.
fov_status fov_cascade_write(const fov_cascade *model, fov_bytes *file);

// Zeroed memory, or NULL and a message.
void *fov_cascade_allocate(size_t count, size_t size);

#define ALLOCATE(pointer, count)                                                                   \
    (((pointer) = fov_cascade_allocate((size_t)(count), sizeof *(pointer))) ? FOV_OK               \
                                                                            : FOV_ERR_MEMORY)

#endif
