// A small window is one launch. A larger separable one is two, with an image of totals between,
// unless the image is small too.
#include "gpu/tables.h"
#include "ops/filter/filter.h"
#include "ops/filter/tile_gpu.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_source fov_small_filter_source, fov_wide_filter_source;

enum {
    MOST_ROWS = 8,      // Of a thread. With few to share, more groups matter more.
    LARGEST_FUSED = 9,  // Beyond it, the rows that threads share cost more than a second launch.
    LARGEST_EVER_FUSED = 23,    // Beyond it, the one kernel is slow to compile.
    TAPS_OF_A_LAUNCH = 500000,  // That a compute unit takes in the time of a second launch.
    WIDEST_HALO = 192,          // In elements.
    GROUPS_PER_UNIT = 4,        // Fewer leave it waiting for memory.
};

// One launch: a plan of its own, with dst's first window at row `top` of src.
typedef struct filter_pass {
    filter_plan plan;
    int top;
    bool is_last;
    bool may_pair;
    bool order_matters;
} filter_pass;

typedef struct small_shape {
    bool paired;
    int elements, rows;  // Of a thread. No rows means that the tile would not fit.
} small_shape;

static int finish_of(const filter_pass *pass)
{
    const filter_plan *plan = &pass->plan;
    if (!pass->is_last)
        return FINISH_KEEP;
    if (plan_widens(plan))
        return FINISH_THIRD_BYTE;
    if (plan->divisor)
        return plan->number == FOV_U16 && plan->divisor == 256 ? FINISH_HIGH_BYTE : FINISH_DIVIDE;
    if (plan_scales(plan))
        return FINISH_SCALE;
    return plan->number == plan->dst->depth ? FINISH_KEEP : FINISH_SATURATE;
}

static filter_numbers numbers_of(const filter_pass *pass)
{
    const filter_plan *plan = &pass->plan;
    const fov_depth real = plan->number == FOV_F64 ? FOV_F64 : FOV_F32;
    any_number scale = fov_filter_number(real, plan->divisor ? 1 / plan->divisor : plan->scale);
    if (plan->divisor && plan->number == FOV_U16)  // Exact for every 16-bit sum.
        scale = fov_filter_number(FOV_S32, ceil(0x1p24 / plan->divisor));
    const any_number start = fov_filter_start(plan, pass->is_last);
    const any_number delta = fov_filter_number(real, plan->delta);
    filter_numbers numbers;
    memcpy(numbers.start, &start, sizeof start);
    memcpy(numbers.scale, &scale, sizeof scale);
    memcpy(numbers.delta, &delta, sizeof delta);
    return numbers;
}

static border_pixel constant_of(const filter_plan *plan)
{
    border_pixel outside = {{0}};
    for (int i = 0; plan->border == FOV_BORDER_CONSTANT && i < FOV_BORDER_VALUE_COUNT; i++)
        fov_border_elements((double[FOV_BORDER_VALUE_COUNT]){plan->border_value[i]},
                            plan->src->depth, 1, 1, &outside.of[i]);
    return outside;
}

static tile_images images_of(const filter_pass *pass)
{
    const filter_plan *plan = &pass->plan;
    tile_images images = describe_images(plan->src, plan->dst, plan->border, plan->border);
    images.top = pass->top;
    return images;
}

static int run_length(const filter_pass *pass)
{
    const filter_plan *plan = &pass->plan;
    return pass->order_matters && plan->window_count == 1 ? fov_run_length(plan, plan->windows) : 1;
}

static int64_t count_tiles(const fov_image *dst, small_shape shape)
{
    return (int64_t)CEIL_DIV(dst->width * dst->channels, TILE_LANES * shape.elements) *
           CEIL_DIV(dst->height, TILE_WARPS * shape.rows) * dst->batch;
}

// A thread takes less where the device would otherwise have too few groups.
static small_shape spread(const fov_device *device, const fov_image *dst, small_shape shape,
                          int least_elements)
{
    const int units = device->info.compute_units;
    while (shape.rows > 2 && count_tiles(dst, shape) < units * GROUPS_PER_UNIT)
        shape.rows /= 2;
    if (count_tiles(dst, shape) < units)
        shape.elements = least_elements;
    if (count_tiles(dst, shape) < units)
        shape.rows = 1;
    return shape;
}

static small_shape shape_of(const fov_device *device, const filter_pass *pass)
{
    const filter_plan *plan = &pass->plan;
    const int in = (int)depth_bytes(plan->src->depth), out = (int)depth_bytes(plan->dst->depth);
    const int channels = plan->src->channels, width = plan_width(plan), height = plan_height(plan);
    small_shape shape = {.paired = pass->may_pair};
    if (channels > TILE_MOST_CHANNELS || (width - 1) * channels > WIDEST_HALO ||
        plan_taps(plan) > SMALL_MOST_TAPS)
        return shape;

    // A thread's totals, or a median's sorted rows, must fit in its registers.
    const int most_numbers = plan->kind != KIND_MEDIAN || (width == 3 && shape.paired) ? 8
                             : width == 3                                              ? 4
                                                                                       : 2;
    const int least_elements = MIN_OF(in, out) < 4 || MAX_OF(in, out) < 8 ? 4 : 2;
    shape.elements =
        MAX_OF(least_elements, MIN_OF(TILE_PIECE / MAX_OF(in, out), most_numbers << shape.paired));

    const int pixel = channels * in;
    const int in_bytes = TILE_MARGIN(plan->anchor_x * pixel) + TILE_LANES * shape.elements * in +
                         TILE_MARGIN((width - 1 - plan->anchor_x) * pixel);
    for (shape.rows = most_rows(device, height == 3 ? MOST_ROWS / 2 : MOST_ROWS); shape.rows > 0;
         shape.rows /= 2) {
        const int rows = TILE_WARPS * shape.rows;
        if (MAX_OF((rows + height - 1) * in_bytes, rows * TILE_LANES * shape.elements * out) <=
            TILE_MOST_BYTES)
            return spread(device, plan->dst, shape, least_elements);
    }
    return shape;
}

static int kind_of_weights(const filter_plan *plan)
{
    const filter_window *window = plan->windows;
    if (!window->weights)
        return WEIGHTS_ONES;
    bool mirrored = plan->kind == KIND_SUM && !fov_depth_is_float(plan->number);
    for (int i = 0; mirrored && i < window->width * window->height; i++)
        mirrored = window_weight(window, i) ==
                   window_weight(window, i + window->width - 1 - 2 * (i % window->width));
    return mirrored ? WEIGHTS_MIRRORED : WEIGHTS_ANY;
}

static fov_status launch_small(fov_queue *queue, const filter_pass *pass, small_shape shape)
{
    const filter_plan *plan = &pass->plan;
    const size_t weight_size = plan->number == FOV_F64 ? sizeof(double) : sizeof(float);
    small_weights weights = {{0}};
    int masks[3] = {0}, tap = 0;
    for (const filter_window *window = plan->windows; window < plan->windows + plan->window_count;
         window++)
        for (int i = 0; i < window->width * window->height; i++, tap++) {
            const any_number weight = fov_filter_number(
                plan->kind == KIND_SUM ? plan->number : FOV_S32, window_weight(window, i));
            memcpy((uint8_t *)weights.words + (size_t)tap * weight_size, &weight, weight_size);
            masks[tap / 31] |= (window_weight(window, i) != 0) << tap % 31;
        }

    const bool is_staged =
        is_skewed(plan->dst) || plan->dst->width * plan->dst->channels % shape.elements;
    const gpu_kernel kernel = {&fov_small_filter_source,
                               "small_filter",
                               {{"IN", plan->src->depth},
                                {"NUMBER", plan->number},
                                {"OUT", plan->dst->depth},
                                {"KIND", plan->kind},
                                {"FINISH", finish_of(pass)},
                                {"PAIRED", shape.paired},
                                {"CHANNELS", plan->src->channels},
                                {"WIDTH", plan_width(plan)},
                                {"HEIGHT", plan_height(plan)},
                                {"ANCHOR_X", plan->anchor_x},
                                {"SEPARABLE", plan->window_count == 2},
                                {"TAPS_0", masks[0]},
                                {"TAPS_1", masks[1]},
                                {"TAPS_2", masks[2]},
                                {"ELEMENTS", shape.elements},
                                {"ROWS", shape.rows},
                                {"SKEWED_IN", is_skewed(plan->src)},
                                {"STAGED", is_staged},
                                {"RUN", run_length(pass)},
                                {"WEIGHTS", kind_of_weights(plan)}}};
    tile_images images = images_of(pass);
    const fov_grid grid =
        cover_with_tiles(&images, TILE_LANES * shape.elements, TILE_WARPS * shape.rows);
    const border_pixel outside = constant_of(plan);
    const filter_numbers numbers = numbers_of(pass);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(plan->src->buffer),
                      GPU_BUFFER(plan->dst->buffer), GPU_VALUE(images), GPU_VALUE(outside),
                      GPU_VALUE(numbers), GPU_VALUE(weights));
}

// A list of taps is its own key. Its first entry only holds, in ends_run, how many follow.
static fov_status copy_taps(const void *key, fov_bytes *table)
{
    const wide_tap *taps = key;
    table->size = (size_t)MAX_OF(taps[0].ends_run, 1) * sizeof *taps;
    table->data = calloc(1, table->size);
    if (!table->data)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a filter's taps");
    memcpy(table->data, taps + 1, (size_t)taps[0].ends_run * sizeof *taps);
    return FOV_OK;
}

static fov_status upload_taps(fov_queue *queue, const filter_pass *pass, fov_buffer **table,
                              int32_t *count)
{
    const filter_plan *plan = &pass->plan;
    const filter_window *window = plan->windows;
    const int all = window->width * window->height, run = run_length(pass);
    wide_tap *taps = calloc((size_t)all + 1, sizeof *taps);
    if (!taps)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a filter's taps");
    *count = 0;
    for (int i = 0; i < all; i++) {
        if (window_weight(window, i) == 0)
            continue;
        const any_number weight = fov_filter_number(plan->kind == KIND_SUM ? plan->number : FOV_S32,
                                                    window_weight(window, i));
        wide_tap *tap = &taps[++*count];
        *tap = (wide_tap){(int16_t)(i % window->width - plan->anchor_x),
                          (int16_t)(i / window->width), (i + 1) % run == 0 || i >= all / run * run};
        memcpy(tap->weight, &weight, sizeof weight);
    }
    taps[0].ends_run = *count;
    const fov_status status =
        fov_gpu_table(queue, copy_taps, taps, (size_t)(*count + 1) * sizeof *taps, table);
    free(taps);
    return status;
}

static fov_status launch_wide(fov_queue *queue, const filter_pass *pass)
{
    const filter_plan *plan = &pass->plan;
    const gpu_kernel kernel = {&fov_wide_filter_source,
                               "wide_filter",
                               {{"IN", plan->src->depth},
                                {"NUMBER", plan->number},
                                {"OUT", plan->dst->depth},
                                {"KIND", plan->kind},
                                {"FINISH", finish_of(pass)},
                                {"IN_RUNS", run_length(pass) > 1}}};
    tile_images images = images_of(pass);
    const fov_grid grid = cover_with_tiles(&images, TILE_LANES * WIDE_ELEMENTS, TILE_WARPS);
    const border_pixel outside = constant_of(plan);
    const filter_numbers numbers = numbers_of(pass);
    const int32_t reach = plan->anchor_x;
    int32_t count;
    fov_buffer *taps;
    TRY(upload_taps(queue, pass, &taps, &count));
    const fov_status status =
        GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(plan->src->buffer),
                   GPU_BUFFER(plan->dst->buffer), GPU_VALUE(images), GPU_VALUE(outside),
                   GPU_VALUE(numbers), GPU_BUFFER(taps), GPU_VALUE(count), GPU_VALUE(reach));
    fov_buffer_release(&taps);
    return status;
}

static fov_status launch(fov_queue *queue, const filter_pass *pass)
{
    const small_shape shape = shape_of(queue->device, pass);
    return shape.rows ? launch_small(queue, pass, shape) : launch_wide(queue, pass);
}

// The totals across have a row for each that the windows down reach, so those meet no border.
static fov_status launch_twice(fov_queue *queue, const filter_pass *whole)
{
    const filter_plan *plan = &whole->plan;
    const fov_image *src = plan->src;
    const fov_depth depth =
        plan->kind == KIND_SUM && plan->number == FOV_S16 ? FOV_U16 : plan->number;
    fov_image totals;
    TRY(fov_image_create_batch(queue->device, ROUND_UP(src->width, TILE_PIECE),
                               src->height + plan_height(plan) - 1, src->channels, depth,
                               src->batch, &totals));
    totals.width = src->width;

    filter_pass across = *whole, down = *whole;
    across.plan.window_count = down.plan.window_count = 1;
    across.plan.dst = down.plan.src = &totals;
    across.is_last = false;
    down.plan.windows[0] = plan->windows[1];
    down.plan.anchor_x = down.top = 0;
    across.may_pair = down.may_pair =
        whole->may_pair && (!plan->windows[0].weights || plan_widens(plan));  // Not if totals wrap.
    fov_status status = launch(queue, &across);
    if (status == FOV_OK)
        status = launch(queue, &down);
    fov_image_release(&totals);
    return status;
}

// For a separable window. One launch takes no taps in runs, so it must not where their order
// matters.
static bool is_worth_fusing(const fov_device *device, const filter_pass *whole)
{
    const filter_plan *plan = &whole->plan;
    const fov_image *dst = plan->dst;
    const int width = plan_width(plan), height = plan_height(plan);
    if (MAX_OF(width, height) <= LARGEST_FUSED)
        return true;
    const bool needs_runs = whole->order_matters && (fov_run_length(plan, &plan->windows[0]) > 1 ||
                                                     fov_run_length(plan, &plan->windows[1]) > 1);
    const double taps =
        (double)dst->width * dst->height * dst->channels * dst->batch * width * height;
    return MAX_OF(width, height) <= LARGEST_EVER_FUSED && !needs_runs &&
           taps < (double)device->info.compute_units * TAPS_OF_A_LAUNCH;
}

fov_status fov_filter_gpu(fov_queue *queue, const filter_plan *plan)
{
    const bool may_pair = plan->number == FOV_U8 || plan->number == FOV_U16 ||
                          (plan->number == FOV_S16 && plan->kind == KIND_SUM);
    const filter_pass whole = {*plan, -plan->anchor_y, true, may_pair, plan_rounds(plan)};
    const bool is_one =
        plan->window_count == 1 || plan->kind == KIND_MEDIAN ||
        (is_worth_fusing(queue->device, &whole) && shape_of(queue->device, &whole).rows);
    return is_one ? launch(queue, &whole) : launch_twice(queue, &whole);
}
