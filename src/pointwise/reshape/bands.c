// A reshaping program on the CPU. A task takes a band of rows. It resizes a few at a time into
// memory that stays in the cache, runs the strips over those, and deals their results out.
#include "core/check.h"
#include "core/threads.h"
#include "ops/resize/rows.h"
#include "pointwise/reshape/planes.h"
#include "pointwise/reshape/reshape.h"
#include "pointwise/strips.h"
#include "pointwise/typing.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIXELS_AT_ONCE = 4096,  // Enough to hide the cost of starting the strips.
    SPARE_BYTES = RESHAPE_MAX_CHANNELS * WIDEST_VECTOR,
    IMAGES_A_THREAD = 4,  // From this many on, a list's images are not worth cutting.
};

// The images that share their tables: the batch, or one of a list.
typedef struct run {
    const reshape_job *job;
    int first_image, images, bands;
    bool streams;
    const placed_image *placed[FOV_PROGRAM_MAX_INPUTS];
    resize_plan plans[FOV_PROGRAM_MAX_INPUTS];
    resize_tables tables[FOV_PROGRAM_MAX_INPUTS];
    atomic_bool *out_of_memory;
} run;

typedef struct band {
    const run *run;
    int image, top;                           // Where the rows in hand start.
    fov_image views[FOV_PROGRAM_MAX_INPUTS];  // Of those rows, as the strips see each input.
    uint8_t *staged[FOV_PROGRAM_MAX_INPUTS];  // NULL for an input that is read where it is.
    uint8_t *unconformed;                     // A resized row with other channels than its input's.
    resize_ring rings[FOV_PROGRAM_MAX_INPUTS];
} band;

static int rows_at_once(const reshape_job *job)
{
    return MIN_OF(job->height, CEIL_DIV(PIXELS_AT_ONCE, (int64_t)job->width));
}

// An input that is written in place must not change until every output has been made from it.
static bool is_staged(const reshape_job *job, int input)
{
    const program_outline *outline = &job->program->outline;
    bool staged = is_resized(job->program, input);
    for (int i = 0; !staged && i < outline->output_count; i++)
        staged = fov_same_elements(job->inputs[input], job->outputs[i]);
    return staged;
}

static bool start_band(band *b)
{
    const reshape_job *job = b->run->job;
    const program_outline *outline = &job->program->outline;
    for (int i = 0; i < outline->input_count; i++) {
        const program_input *input = &outline->inputs[i];
        if (!is_staged(job, i)) {
            b->views[i] = *job->inputs[i];
            continue;
        }
        const int channels = input->wide ? outline->channels : 1;
        const int64_t row_bytes = (int64_t)job->width * channels * depth_bytes(input->depth);
        b->staged[i] = calloc(1, (size_t)(rows_at_once(job) * row_bytes + SPARE_BYTES));
        b->views[i] = fov_image_wrap(b->staged[i], job->width, 1, channels, input->depth, 0);
        if (!b->staged[i])
            return false;
        if (!is_resized(job->program, i))
            continue;
        if (!fov_resize_ring_create(&b->run->tables[i], &b->rings[i]))
            return false;
        if (b->run->placed[i]->src.channels != channels && !b->unconformed) {
            b->unconformed = calloc(1, (size_t)(2 * row_bytes + SPARE_BYTES));
            if (!b->unconformed)
                return false;
        }
    }
    return true;
}

static void end_band(band *b)
{
    for (int i = 0; i < FOV_PROGRAM_MAX_INPUTS; i++) {
        free(b->staged[i]);
        fov_resize_ring_free(&b->rings[i]);
    }
    free(b->unconformed);
}

static void pad(const reshape_job *job, const fov_image *form, uint8_t *row, int first, int end)
{
    const int64_t size = depth_bytes(form->depth), pixel = fov_pixel_bytes(form);
    const int64_t bytes = (end - first) * pixel;
    uint8_t *to = row + first * pixel;
    for (int c = 0; bytes > 0 && c < form->channels; c++) {
        const step_number element = fov_element_from(job->padding[c], form->depth);
        memcpy(to + c * size, &element, (size_t)size);
    }
    for (int64_t filled = pixel; filled < bytes; filled *= 2)
        memcpy(to + filled, to, (size_t)MIN_OF(filled, bytes - filled));
}

static void resize_row(band *b, int input, int y, uint8_t *row)
{
    const run *r = b->run;
    const resize_tables *tables = &r->tables[input];
    const fov_image *form = &b->views[input], *src = &r->placed[input]->src;
    const int left = MAX_OF(0, r->placed[input]->left), width = tables->plan->x.outputs;
    const int shown = y - MAX_OF(0, r->placed[input]->top);
    if (shown < 0 || shown >= tables->plan->y.outputs) {
        pad(r->job, form, row, 0, form->width);
        return;
    }
    uint8_t *to = row + left * fov_pixel_bytes(form);
    const bool conforms = src->channels == form->channels;
    tables->maker->make(tables, &b->rings[input], b->image - r->first_image, shown,
                        conforms ? to : b->unconformed);
    if (!conforms)
        ISA_PICK(fov_channel_loops)
            ->to_three(b->unconformed, src->channels, (int)depth_bytes(src->depth), width, to);
    pad(r->job, form, row, 0, left);
    pad(r->job, form, row, left + width, form->width);
}

static void bring_in(band *b, int input, int rows)
{
    const reshape_job *job = b->run->job;
    fov_image *view = &b->views[input];
    view->height = rows;
    view->batch = 1;
    if (!b->staged[input]) {
        const fov_image *whole = job->inputs[input];
        view->offset = whole->offset + b->image * whole->batch_stride + b->top * whole->row_stride;
        return;
    }
    for (int y = 0; y < rows; y++) {
        if (is_resized(job->program, input))
            resize_row(b, input, b->top + y, fov_row(view, 0, y));
        else
            memcpy(fov_row(view, 0, y), fov_row(job->inputs[input], b->image, b->top + y),
                   (size_t)fov_row_bytes(view));
    }
}

static void write_output(const band *b, int output, const uint8_t *pixels, int64_t first,
                         int64_t count)
{
    const reshape_job *job = b->run->job;
    const fov_image *dst = job->outputs[output];
    const int planes = is_planar(job->program, output) ? job->program->outline.channels : 1;
    const int64_t size = fov_pixel_bytes(dst);
    for (int64_t length; count > 0; first += length, count -= length) {
        const int64_t y = b->top + first / job->width, x = first % job->width;
        length = fov_rows_are_packed(dst) ? count : MIN_OF(count, job->width - x);
        uint8_t *to[RESHAPE_MAX_CHANNELS];
        for (int c = 0; c < planes; c++)
            to[c] = fov_row(dst, (int64_t)b->image * planes + plane_of(job, c), y) + x * size;
        if (planes == 1)
            memcpy(fov_row(dst, b->image, y) + x * size, pixels, (size_t)(length * size));
        else
            ISA_PICK(fov_channel_loops)
                ->to_planes(pixels, planes, (int)size, length, to, b->run->streams);
        pixels += length * size * planes;
    }
}

static void write_outputs(void *context, const void *const *values, int64_t first, int64_t count)
{
    const band *b = context;
    for (int i = 0; i < b->run->job->program->outline.output_count; i++)
        write_output(b, i, values[i], first, count);
}

static bool make_rows(band *b, int rows)
{
    const reshape_job *job = b->run->job;
    const program_outline *outline = &job->program->outline;
    const fov_image *inputs[FOV_PROGRAM_MAX_INPUTS];
    for (int i = 0; i < outline->input_count; i++) {
        if (!outline->inputs[i].index_bits)
            bring_in(b, i, rows);
        inputs[i] = &b->views[i];
    }
    const program_job strips = {job->program, inputs};
    strip_plan plan;
    fov_strips_plan(&strips, &plan);
    // A program of constants has no view to give the strips their length.
    const fov_image none = {.host = b, .width = job->width, .height = rows, .batch = 1};
    if (plan.views.count == 0)
        plan.views = *VIEWS(&none);
    return fov_strips_run(&plan, 0, (int64_t)rows * job->width, write_outputs, b);
}

// Bands are counted in rows through the run's images.
static void make_band(void *context, int index)
{
    const run *r = context;
    const int64_t height = r->job->height, all = height * r->images;
    const int64_t end = fov_part_start(all, r->bands, index + 1);
    band b = {r};
    bool went_well = start_band(&b);
    for (int64_t row = fov_part_start(all, r->bands, index), rows; went_well && row < end;
         row += rows) {
        b.image = r->first_image + (int)(row / height);
        b.top = (int)(row % height);
        rows = MIN_OF(MIN_OF(end - row, height - b.top), rows_at_once(r->job));
        went_well = make_rows(&b, (int)rows);
    }
    ISA_PICK(fov_channel_loops)->fence();
    end_band(&b);
    if (!went_well)
        *r->out_of_memory = true;
}

static int64_t output_bytes(const reshape_job *job)
{
    int64_t bytes = 0;
    for (int i = 0; i < job->program->outline.output_count; i++)
        bytes += fov_image_bytes(job->outputs[i]);
    return bytes;
}

typedef struct all_runs {
    const reshape_job *job;
    bool cuts_images;
    atomic_bool out_of_memory;
} all_runs;

static void run_from(void *context, int first_image)
{
    all_runs *all = context;
    const reshape_job *job = all->job;
    run r = {job, first_image, job->is_listed ? 1 : job->batch,
             .streams = output_bytes(job) > fov_cpu_device()->cache_bytes / 2,
             .out_of_memory = &all->out_of_memory};
    const int64_t bytes = output_bytes(job) / job->batch * r.images;
    r.bands = (int)MIN_OF(fov_parallel_tasks(2 * bytes), (int64_t)job->height * r.images);

    bool has_tables = true;
    for (int i = 0; has_tables && i < job->program->outline.input_count; i++) {
        if (!is_resized(job->program, i))
            continue;
        r.placed[i] = &job->placed[i][first_image];
        r.plans[i] = fov_plan_placed(job, i, r.placed[i]);
        r.bands = fov_resize_bands(&r.plans[i], bytes);
        has_tables = fov_resize_tables_create(&r.plans[i], &r.tables[i]);
    }
    r.bands = all->cuts_images ? r.bands : 1;
    if (has_tables)
        fov_parallel_for(r.bands, make_band, &r);
    else
        all->out_of_memory = true;
    for (int i = 0; i < FOV_PROGRAM_MAX_INPUTS; i++)
        fov_resize_tables_free(&r.tables[i]);
}

fov_status fov_reshape_cpu(const reshape_job *job)
{
    const int runs = job->is_listed ? job->batch : 1;
    all_runs all = {job, runs < IMAGES_A_THREAD * fov_cpu_threads()};
    if (all.cuts_images)
        for (int i = 0; i < runs; i++)
            run_from(&all, i);
    else
        fov_parallel_for(runs, run_from, &all);
    return all.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for rows of pixels") : FOV_OK;
}
