// A reduction on the CPU's threads. Where floats are added, an image is cut into parts by the
// reduced value's shape and depth alone, and their tallies are merged in order, so the number of
// threads changes nothing.
#include "core/threads.h"
#include "pointwise/reduce/finish.h"
#include "pointwise/reduce/loops.h"
#include "pointwise/reduce/sink.h"

enum {
    MAX_PARTS = 128,
    PART_BYTES = 256 << 10,
    WHOLE_BYTES = 128 << 10,  // A smaller image has one part.
};

typedef struct schedule {
    const reduce_job *job;
    int64_t pixels;  // Of one image.
    int parts, tasks;
    int image;  // Whose parts the threads share.
    atomic_bool out_of_memory;
    strip_plan plan;
    tally tallies[MAX_PARTS][TALLIES];
} schedule;

static int64_t part_start(const schedule *s, int part)
{
    return MIN_OF(ROUND_UP(fov_part_start(s->pixels, s->parts, part), ROUND), s->pixels);
}

static void finish_image(const schedule *s, int image, const tally *tallies)
{
    const reduce_job *job = s->job;
    uint64_t bits[2 * MAX_CHANNELS_APART];
    for (int c = 0; c < job->dst->channels; c++)
        finish_channel(job->recipe, job->depth, tallies[c], tallies[MAX_CHANNELS_APART + c],
                       job->has_mask ? tallies[COUNT_TALLY].low : s->pixels, job->job.shape->width,
                       job->channels, c, bits);
    memcpy(fov_row(job->dst, image, 0), bits, (size_t)fov_row_bytes(job->dst));
}

static void reduce_whole_images(void *context, int task)
{
    schedule *s = context;
    const int batch = s->job->dst->batch, end = (int)fov_part_start(batch, s->tasks, task + 1);
    for (int image = (int)fov_part_start(batch, s->tasks, task); image < end; image++) {
        tally tallies[TALLIES];
        if (fov_tally_pixels(s->job, &s->plan, image, 0, s->pixels, tallies))
            finish_image(s, image, tallies);
        else
            s->out_of_memory = true;
    }
}

static void tally_parts(void *context, int task)
{
    schedule *s = context;
    const int end = (int)fov_part_start(s->parts, s->tasks, task + 1);
    for (int part = (int)fov_part_start(s->parts, s->tasks, task); part < end; part++)
        if (!fov_tally_pixels(s->job, &s->plan, s->image, part_start(s, part),
                              part_start(s, part + 1), s->tallies[part]))
            s->out_of_memory = true;
}

static void reduce_in_parts(schedule *s)
{
    const reduce_job *job = s->job;
    fov_parallel_for(s->tasks, tally_parts, s);
    if (s->out_of_memory)
        return;
    tally *merged = s->tallies[0];
    for (int i = 0; i < TALLIES; i++) {
        const int term = term_of_tally(job->recipe, job->channels, job->has_mask, i);
        for (int part = 1; term != TERM_NONE && part < s->parts; part++)
            merged[i] = merge_tallies(term, job->depth, merged[i], s->tallies[part][i]);
    }
    finish_image(s, s->image, merged);
}

// Of an image whose inputs have this many bytes.
static int64_t count_parts(const schedule *s, int64_t bytes)
{
    const reduce_job *job = s->job;
    const int64_t reduced = s->pixels * job->channels * depth_bytes(job->depth);
    if (order_matters(job))
        return reduced < WHOLE_BYTES ? 1 : ROUND_UP(reduced / PART_BYTES + 1, 2);
    return job->dst->batch < 4 * fov_cpu_threads() ? fov_parallel_tasks(bytes) : 1;
}

fov_status fov_reduce_cpu(const reduce_job *job)
{
    const fov_image *shape = job->job.shape;
    schedule s;  // Too large to clear.
    s.job = job;
    s.pixels = (int64_t)shape->width * shape->height;
    atomic_init(&s.out_of_memory, false);
    fov_strips_plan(&job->job, &s.plan);

    int64_t bytes = 0;
    for (int i = 0; i < s.plan.views.count; i++)
        bytes += s.pixels * fov_pixel_bytes(s.plan.views.of[i]);
    s.parts = (int)MIN_OF(count_parts(&s, bytes), MAX_PARTS);
    if (s.parts == 1) {
        s.tasks = MIN_OF(fov_parallel_tasks(bytes * shape->batch), shape->batch);
        fov_parallel_for(s.tasks, reduce_whole_images, &s);
    } else {
        s.tasks = MIN_OF(fov_parallel_tasks(bytes), s.parts);
        for (s.image = 0; s.image < shape->batch; s.image++)
            reduce_in_parts(&s);
    }
    return s.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for a strip of pixels") : FOV_OK;
}
