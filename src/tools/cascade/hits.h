// Lists of hits in host memory.
#ifndef FOV_TOOLS_CASCADE_HITS_H
#define FOV_TOOLS_CASCADE_HITS_H

#include "core/base.h"
#include "tools/cascade/level.h"

typedef struct hit_list {
    cascade_hit *items;
    int64_t count, capacity;
    bool out_of_memory;  // Some hit is missing. Whoever reads the list must fail.
} hit_list;

// Makes room for this many more, or marks the list and gives false.
bool fov_hits_reserve(hit_list *list, int64_t more);

static inline void hits_add(hit_list *list, cascade_hit hit)
{
    if (list->count < list->capacity || fov_hits_reserve(list, 1))
        list->items[list->count++] = hit;
}

// Empties `from` into `to`.
fov_status fov_hits_move(hit_list *from, hit_list *to);

// Orders the hits from `first` on: by image, then best first.
void fov_hits_sort(hit_list *list, int64_t first);

// Of one image's sorted hits from `first` on, drops each that overlaps a better one which is kept.
fov_status fov_hits_suppress(hit_list *list, int64_t first);

#endif
