#include "gpu/plan.h"
#include "ops/border.h"
#include "ops/layout/layout.h"
#include "ops/layout/shapes.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_source fov_channels_source, fov_flip_source, fov_mirror_source, fov_pad_source,
    fov_transpose_source, fov_wide_source;

enum {
    TILES_PER_UNIT = 2,  // With fewer, smaller tiles are faster.
    PAD_ACROSS = 8,      // Threads. A warp that has several rows meets all their ends at once.
};

#define SRC_AND_DST(src, src_view, dst, dst_view)                                                  \
    GPU_BUFFER((src)->buffer), GPU_VALUE(src_view), GPU_BUFFER((dst)->buffer), GPU_VALUE(dst_view)

// Kernels move elements as bits, and a double as two words.
static int grain_of(const fov_image *image)
{
    return (int)MIN_OF(depth_bytes(image->depth), 4);
}

// Its lowest bit is the alignment of every row.
static uint64_t row_starts(const fov_image *image)
{
    return fov_image_address(image) | (uint64_t)(image->height > 1 ? image->row_stride : 0) |
           (uint64_t)(image->batch > 1 ? image->batch_stride : 0);
}

// The largest power of two, up to `most`, that divides both views' pixels and their addresses.
static int common_alignment(const fov_image *a, const fov_image *b, int most)
{
    return 1 << __builtin_ctzll(row_starts(a) | row_starts(b) | (uint64_t)fov_pixel_bytes(a) |
                                (uint64_t)most);
}

static fov_grid grid_of(int64_t across, int64_t down, int batch, int threads_across)
{
    return (fov_grid){{(uint32_t)across, (uint32_t)MIN_OF(down, GPU_MAX_GROUPS),
                       (uint32_t)MIN_OF(batch, GPU_MAX_GROUPS)},
                      {(uint32_t)threads_across, (uint32_t)(LAYOUT_THREADS / threads_across)}};
}

// src_view leads to the source of the first pixel of each row of dst.
static fov_status move_wide(fov_queue *queue, const fov_image *src, gpu_view src_view,
                            const fov_image *dst, wide_shape shape)
{
    const int grain = common_alignment(src, dst, 16), across = 32;
    const gpu_kernel kernel = {&fov_wide_source, "move_wide", {{"GRAIN", grain}}};
    shape.width = dst->width;
    shape.height = dst->height;
    shape.batch = dst->batch;
    shape.grains = (int32_t)(fov_pixel_bytes(dst) / grain);
    const fov_grid grid =
        grid_of(CEIL_DIV(fov_row_bytes(dst) / grain, across),
                CEIL_DIV((int64_t)dst->height, 4 * LAYOUT_THREADS / across), dst->batch, across);
    const gpu_view dst_view = fov_gpu_view(dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(shape),
                      SRC_AND_DST(src, src_view, dst, dst_view));
}

static fov_status swap_mirrored(fov_queue *queue, const fov_image *a, const fov_image *b)
{
    const gpu_kernel kernel = {
        &fov_mirror_source,
        "swap_mirrored",
        {{"PIXEL", (int)fov_pixel_bytes(a)}, {"GRAIN", common_alignment(a, b, 4)}}};
    const batch_shape shape = {a->width, a->height, a->batch};
    const fov_grid grid = grid_of(CEIL_DIV(fov_row_bytes(a), MIRROR_BYTES),
                                  CEIL_DIV((int64_t)a->height, LAYOUT_THREADS / MIRROR_ACROSS),
                                  a->batch, MIRROR_ACROSS);
    const gpu_view a_view = fov_gpu_view(a), b_view = fov_gpu_view(b);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(shape), SRC_AND_DST(a, a_view, b, b_view));
}

fov_status fov_flip_gpu(fov_queue *queue, const flip_plan *plan)
{
    const fov_image *src = &plan->src, *dst = &plan->dst;
    const int64_t pixel = fov_pixel_bytes(src);
    gpu_view src_view = fov_gpu_view(src);
    if (plan->mirrors && src->channels > WALK_MAX_CHANNELS) {
        src_view.offset += fov_row_bytes(src) - pixel;
        return move_wide(queue, src, src_view, dst, (wide_shape){-pixel, .swaps = plan->swaps});
    }
    if (plan->mirrors && plan->swaps)
        return swap_mirrored(queue, src, dst);

    // Mirrored rows are walked from their ends, and never as one.
    fov_image walked = *src;
    if (plan->mirrors) {
        walked.offset += fov_row_bytes(src);
        walked.row_stride = -llabs(src->row_stride);
    }
    walk_plan walk;
    fov_gpu_plan_walk(queue->device, VIEWS(&walked, dst),
                      plan->mirrors ? WALK_PIXELS : WALK_ELEMENTS, &walk);
    const gpu_kernel kernel = {&fov_flip_source,
                               "flip",
                               {{"GRAIN", grain_of(src)},
                                {"UNIT", (int)(plan->mirrors ? pixel : depth_bytes(src->depth))},
                                {"MIRRORS", plan->mirrors},
                                {"SWAPS", plan->swaps},
                                {"LANES", walk.lanes},
                                {"CHUNKS", walk.chunks},
                                {"SKEWED", walk.walk.guard > 0}}};
    return GPU_LAUNCH(queue, &kernel, &walk.grid, GPU_VALUE(walk.walk),
                      SRC_AND_DST(src, src_view, dst, walk.views[1]));
}

// In pixels, for tiles of at most 16 KB in rows of a multiple of 64 bytes. 0 if there are none.
static int side_of_tiles(const fov_device *device, const fov_image *src)
{
    const int64_t pixel = fov_pixel_bytes(src), large = 128;
    if (pixel == 1 &&
        fov_image_bytes(src) >= large * large * TILES_PER_UNIT * device->info.compute_units)
        return (int)large;
    const int side = pixel <= 4 ? 64 : pixel <= 16 ? 32 : 16;
    return pixel <= 32 && side * pixel % 64 == 0 ? side : 0;
}

fov_status fov_transpose_gpu(fov_queue *queue, const transpose_plan *plan)
{
    const fov_image *src = &plan->src, *dst = &plan->dst;
    const int pixel = (int)fov_pixel_bytes(src), side = side_of_tiles(queue->device, src);
    if (!side)
        return move_wide(queue, src, (gpu_view){src->offset, pixel, src->batch_stride}, dst,
                         (wide_shape){src->row_stride, .swaps = plan->in_place,
                                      .only_below_diagonal = plan->in_place});

    const gpu_kernel kernel = {&fov_transpose_source,
                               "transpose",
                               {{"SIDE", side},
                                {"PIXEL", pixel},
                                {"GRAIN", common_alignment(src, dst, 4)},
                                {"SKEWED", (row_starts(src) | row_starts(dst)) % 4 != 0},
                                {"IN_PLACE", plan->in_place}}};
    const batch_shape shape = {src->width, src->height, src->batch};
    const fov_grid grid = grid_of(CEIL_DIV((int64_t)src->width, side),
                                  CEIL_DIV((int64_t)src->height, side), src->batch, LAYOUT_THREADS);
    const gpu_view src_view = fov_gpu_view(src), dst_view = fov_gpu_view(dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(shape),
                      SRC_AND_DST(src, src_view, dst, dst_view));
}

fov_status fov_pad_gpu(fov_queue *queue, const pad_plan *plan)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const int64_t pixel = fov_pixel_bytes(src);
    pad_shape shape = {.src_bytes = fov_row_bytes(src),
                       .dst_bytes = fov_row_bytes(dst),
                       .left_bytes = plan->left * pixel,
                       .src_width = src->width,
                       .src_height = src->height,
                       .dst_height = dst->height,
                       .batch = dst->batch,
                       .left = plan->left,
                       .top = plan->top,
                       .border = (int32_t)plan->border,
                       .grains = (int32_t)(pixel / grain_of(src))};
    // Then no offset into the source is negative.
    if (plan->border == FOV_BORDER_WRAP && plan->left)
        shape.left_bytes = (plan->left % src->width - src->width) * pixel;
    double elements[FOV_BORDER_VALUE_COUNT];
    fov_border_elements(plan->values, src->depth, FOV_BORDER_VALUE_COUNT,
                        (int64_t)sizeof elements / depth_bytes(src->depth), elements);
    memcpy(shape.filler, elements, sizeof elements);

    const gpu_kernel kernel = {&fov_pad_source, "pad", {{"GRAIN", grain_of(src)}}};
    const int64_t chunks = CEIL_DIV(shape.dst_bytes + (row_starts(dst) % 16 ? 15 : 0), 16);
    const fov_grid grid = grid_of(CEIL_DIV(chunks, PAD_ACROSS * PAD_CHUNKS),
                                  CEIL_DIV((int64_t)dst->height, LAYOUT_THREADS / PAD_ACROSS),
                                  dst->batch, PAD_ACROSS);
    const gpu_view src_view = fov_gpu_view(src), dst_view = fov_gpu_view(dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(shape),
                      SRC_AND_DST(src, src_view, dst, dst_view));
}

// Moves up to PARTS_AT_ONCE parts, whose first channel is `before` bytes into the whole's pixel.
static fov_status move_parts(fov_queue *queue, const channels_plan *plan, const fov_image *parts,
                             int count, int64_t before)
{
    const fov_image *whole = plan->whole;
    const int grain = grain_of(whole);
    const bool in_chunks = whole->channels <= WALK_MAX_CHANNELS;
    channels_shape shape = {fov_gpu_view(whole),
                            .whole_grains = (int32_t)(fov_pixel_bytes(whole) / grain)};
    shape.whole.offset += before;
    fov_views views = {1 + count, {whole}};
    int pixels[PARTS_AT_ONCE] = {0};
    for (int i = 0; i < count; i++) {
        views.of[1 + i] = &parts[i];
        shape.parts[i] = fov_gpu_view(&parts[i]);
        shape.part_grains[i] = (int32_t)(fov_pixel_bytes(&parts[i]) / grain);
        pixels[i] = in_chunks ? shape.part_grains[i] * grain : 0;
    }
    walk_plan walk;
    fov_gpu_plan_walk(queue->device, &views, WALK_PIXELS, &walk);
    const gpu_kernel kernel = {&fov_channels_source,
                               "move_channels",
                               {{"GRAIN", grain},
                                {"MERGES", plan->merges},
                                {"PIXEL_0", pixels[0]},
                                {"PIXEL_1", pixels[1]},
                                {"PIXEL_2", pixels[2]},
                                {"PIXEL_3", pixels[3]},
                                {"LANES", in_chunks ? walk.lanes : 1},
                                {"CHUNKS", in_chunks ? walk.chunks : 1},
                                {"SKEWED", in_chunks && walk.walk.guard}}};
#define PART(i) GPU_BUFFER(parts[(i) < count ? (i) : 0].buffer)
    return GPU_LAUNCH(queue, &kernel, &walk.grid, GPU_VALUE(walk.walk), GPU_VALUE(shape),
                      GPU_BUFFER(whole->buffer), PART(0), PART(1), PART(2), PART(3));
}

fov_status fov_channels_gpu(fov_queue *queue, const channels_plan *plan)
{
    int64_t before = 0;
    for (int i = 0; i < plan->count; i++) {
        if (i % PARTS_AT_ONCE == 0)
            TRY(move_parts(queue, plan, plan->parts + i, MIN_OF(plan->count - i, PARTS_AT_ONCE),
                           before));
        before += fov_pixel_bytes(&plan->parts[i]);
    }
    return FOV_OK;
}
