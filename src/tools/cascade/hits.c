#include "tools/cascade/hits.h"

#include "tools/cascade/model.h"

#include <stdlib.h>

enum {
    GRID = 64,  // Tiles along a side.
};

bool fov_hits_reserve(hit_list *list, int64_t more)
{
    if (list->count + more <= list->capacity)
        return true;
    const int64_t capacity = MAX_OF(list->count + more, 2 * list->capacity + 64);
    cascade_hit *grown = realloc(list->items, (size_t)capacity * sizeof *grown);
    if (!grown) {
        list->out_of_memory = true;
        fov_set_error("out of memory for %lld boxes", (long long)capacity);
        return false;
    }
    list->items = grown;
    list->capacity = capacity;
    return true;
}

fov_status fov_hits_move(hit_list *from, hit_list *to)
{
    const int64_t count = from->count;
    const bool lost = from->out_of_memory;
    from->count = 0;
    from->out_of_memory = false;
    if (lost || !fov_hits_reserve(to, count))
        return FAIL(FOV_ERR_MEMORY, "out of memory for boxes");
    if (count > 0)
        memcpy(to->items + to->count, from->items, (size_t)count * sizeof *to->items);
    to->count += count;
    return FOV_OK;
}

static int compare(const void *first, const void *second)
{
    const cascade_hit *a = first, *b = second;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return is_better(b->score, b->window, a->score, a->window) -
           is_better(a->score, a->window, b->score, b->window);
}

void fov_hits_sort(hit_list *list, int64_t first)
{
    if (list->count > first)
        qsort(list->items + first, (size_t)(list->count - first), sizeof *list->items, compare);
}

// Each tile lists the kept boxes that touch it, so a crowd costs no more a box than one person.
typedef struct hit_grid {
    float per_x, per_y;  // Tiles a pixel.
    int32_t heads[GRID][GRID];
    hit_list entries;  // Here `index` is the number, from 1, of the tile's next entry.
} hit_grid;

typedef struct tile_span {
    int left, top, right, bottom;
} tile_span;

static tile_span span_of(const hit_grid *grid, cascade_hit hit)
{
    return (tile_span){clamp_index((int)(hit.x * grid->per_x), GRID),
                       clamp_index((int)(hit.y * grid->per_y), GRID),
                       clamp_index((int)((hit.x + hit.width) * grid->per_x), GRID),
                       clamp_index((int)((hit.y + hit.height) * grid->per_y), GRID)};
}

static bool keep_if_apart(hit_grid *grid, cascade_hit hit)
{
    const tile_span span = span_of(grid, hit);
    for (int y = span.top; y <= span.bottom; y++)
        for (int x = span.left; x <= span.right; x++)
            for (int32_t at = grid->heads[y][x]; at; at = grid->entries.items[at - 1].index)
                if (hits_overlap(hit, grid->entries.items[at - 1]))
                    return false;
    for (int y = span.top; y <= span.bottom; y++) {
        for (int x = span.left; x <= span.right; x++) {
            hit.index = grid->heads[y][x];
            hits_add(&grid->entries, hit);
            grid->heads[y][x] = (int32_t)grid->entries.count;
        }
    }
    return true;
}

fov_status fov_hits_suppress(hit_list *list, int64_t first)
{
    if (list->count - first < 2)
        return FOV_OK;
    hit_grid *grid;
    TRY(ALLOCATE(grid, 1));
    float right = 1, bottom = 1, width = INFINITY, height = INFINITY;
    for (const cascade_hit *hit = list->items + first; hit < list->items + list->count; hit++) {
        right = MAX_OF(right, hit->x + hit->width);
        bottom = MAX_OF(bottom, hit->y + hit->height);
        width = MIN_OF(width, hit->width);
        height = MIN_OF(height, hit->height);
    }
    grid->per_x = 1 / MAX_OF(2 * width, right / GRID);
    grid->per_y = 1 / MAX_OF(2 * height, bottom / GRID);

    int64_t kept = first;
    for (int64_t i = first; i < list->count && !grid->entries.out_of_memory; i++)
        if (keep_if_apart(grid, list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
    const fov_status status = grid->entries.out_of_memory ? FOV_ERR_MEMORY : FOV_OK;
    free(grid->entries.items);
    free(grid);
    return status;
}
