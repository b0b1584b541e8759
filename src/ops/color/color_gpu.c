#include "gpu/plan.h"
#include "gpu/tables.h"
#include "ops/color/color.h"
#include "ops/images.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_source fov_color_source, fov_video_source;

enum {
    LARGEST_STAGED = 8 << 10,
    WIDEST_ACCESS = 16,
    GROUP_WIDTH = 16,
};

static fov_status copy_table(const void *key, fov_bytes *bytes)
{
    const color_table table = *(const color_table *)key;
    bytes->size = fov_color_table_bytes(table);
    bytes->data = malloc(bytes->size);
    if (!bytes->data)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a table of colours");
    memcpy(bytes->data, fov_color_table(table), bytes->size);
    return FOV_OK;
}

static fov_status launch(fov_queue *queue, const color_plan *plan, fov_buffer *table)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const size_t table_bytes = fov_color_table_bytes(plan->table);
    walk_plan walk;
    fov_gpu_plan_walk(queue->device, VIEWS(src, dst), WALK_PIXELS, &walk);
    const gpu_kernel kernel = {
        &fov_color_source,
        "convert_color",
        {{"METHOD", plan->method},
         {"DEPTH", src->depth == FOV_F32 ? FOV_S32 : src->depth},  // As bits.
         {"FROM", src->channels},
         {"TO", dst->channels},
         {"REVERSES", plan->reverses_src + 2 * plan->reverses_dst},
         {"STAGED", table_bytes <= LARGEST_STAGED ? (int)table_bytes : 0},
         {"WALK_LANES", walk.lanes},
         {"CHUNKS", walk.chunks},
         {"SKEWED", walk.walk.guard > 0}}};
    return GPU_LAUNCH(queue, &kernel, &walk.grid, GPU_VALUE(walk.walk), GPU_VALUE(plan->recipe),
                      GPU_BUFFER(table), GPU_BUFFER(src->buffer), GPU_VALUE(walk.views[0]),
                      GPU_BUFFER(dst->buffer), GPU_VALUE(walk.views[1]));
}

fov_status fov_color_gpu(fov_queue *queue, const color_plan *plan)
{
    if (plan->table == TABLE_NONE)
        return launch(queue, plan, plan->src->buffer);  // In place of one that is never read.
    fov_buffer *table;
    TRY(fov_gpu_table(queue, copy_table, &plan->table, sizeof plan->table, &table));
    const fov_status status = launch(queue, plan, table);
    fov_buffer_release(&table);
    return status;
}

// As many as keep every access aligned, and leave none over.
static int pixels_of_thread(const video_plan *plan)
{
    const uint64_t chroma = fov_row_places(plan->chroma[0]) | fov_row_places(plan->chroma[1]);
    const uint64_t places = fov_row_places(plan->picture) | fov_row_places(plan->luma) |
                            (plan->interleaved ? chroma : 2 * chroma) |
                            (uint64_t)plan->picture->width | WIDEST_ACCESS;
    return MAX_OF(2, (int)(places & -places));
}

fov_status fov_video_gpu(fov_queue *queue, const video_plan *plan)
{
    const fov_image *picture = plan->picture;
    const int pixels = pixels_of_thread(plan), pairs = picture->height / 2;
    const gpu_kernel kernel = {&fov_video_source,
                               "convert_video",
                               {{"ENCODES", plan->encodes},
                                {"PIXELS", pixels},
                                {"CHANNELS", picture->channels},
                                {"INTERLEAVED", plan->interleaved},
                                {"RED_FIRST", plan->red_first},
                                {"V_FIRST", plan->v_first}}};
    const int across = pixels == WIDEST_ACCESS ? GROUP_WIDTH : 2 * GROUP_WIDTH;
    const int down = VIDEO_THREADS / across;
    const fov_grid grid = {{(uint32_t)CEIL_DIV(picture->width / pixels, across),
                            (uint32_t)MIN_OF(CEIL_DIV(pairs, down), GPU_MAX_GROUPS),
                            (uint32_t)MIN_OF(picture->batch, GPU_MAX_GROUPS)},
                           {(uint32_t)across, (uint32_t)down}};
    const gpu_view picture_view = fov_gpu_view(picture), luma_view = fov_gpu_view(plan->luma);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(picture->width), GPU_VALUE(pairs),
                      GPU_VALUE(picture->batch), GPU_BUFFER(picture->buffer),
                      GPU_VALUE(picture_view), GPU_BUFFER(plan->luma->buffer), GPU_VALUE(luma_view),
                      GPU_BUFFER(plan->chroma[0]->buffer), GPU_VALUE(plan->rows[0]),
                      GPU_BUFFER(plan->chroma[1]->buffer), GPU_VALUE(plan->rows[1]));
}
