// Times every pointwise operation and reduction at 4K, beside a copy of as many bytes on the same
// device. Each figure is the copy's time over the operation's.
//
// Usage: copy-rate DEVICE [START OF A NAME]...
#include <foveal/foveal.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    WIDTH = 3840,
    HEIGHT = 2160,
    ALIGNMENT = 512,
    ROUNDS = 5,
    MOST_SETS = 64,
    MOST_IMAGES = 6,
};
#define POOL_BYTES                                                                                 \
    ((int64_t)1 << 30)  // Calls walk through it, so that no cache holds their inputs.

typedef enum layout {
    WHOLE,
    MASKED,
    OFFSET,  // Inputs start one pixel into a wider image.
    LAYOUTS
} layout;

typedef struct workload {
    const char *name;
    const fov_operation *operation;  // Or else it is a reduction.
    fov_reduction reduction;
    int inputs;
    fov_depth depth, result_depth;
    int channels;
    layout arrangement;
} workload;

typedef struct image_set {
    fov_image inputs[MOST_IMAGES], mask, dst;
} image_set;

static fov_queue *queue;
static fov_buffer *pools[FOV_F16 + 1], *results;  // A pool holds plausible values of its depth.
static int64_t used[FOV_F16 + 1], results_used;

static void check(fov_status status)
{
    if (status != FOV_OK) {
        fprintf(stderr, "copy-rate: %s\n", fov_last_error());
        exit(1);
    }
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static fov_buffer *make_pool(fov_depth depth)
{
    enum {
        LENGTH = 1 << 20
    };
    static uint8_t noise[LENGTH];
    for (uint32_t i = 0, state = 1; i < LENGTH; i++)
        noise[i] = (uint8_t)((state = state * 1664525 + 1013904223) >> 24);
    fov_device *device = fov_queue_device(queue);
    fov_image row, pool;
    const fov_image on_host = fov_image_wrap(noise, LENGTH, 1, 1, FOV_U8, 0);
    check(fov_image_create(device, LENGTH, 1, 1, FOV_U8, &row));
    check(fov_copy(queue, &on_host, &row));
    row.height = (int)(POOL_BYTES / LENGTH / (int64_t)fov_depth_size(depth));
    row.row_stride = 0;
    check(fov_image_create(device, LENGTH, row.height, 1, depth, &pool));
    check(fov_convert(queue, &row, depth < FOV_F32 ? 1 : 1.0 / 64, depth < FOV_F32 ? 0 : 0.1, &pool,
                      NULL));
    fov_image_release(&row);
    return pool.buffer;
}

static fov_image carve(fov_buffer *pool, int64_t *next, int channels, fov_depth depth, bool offset)
{
    fov_image image = fov_image_wrap(NULL, WIDTH + offset, HEIGHT, channels, depth, 0);
    const int64_t bytes = (image.row_stride * HEIGHT / ALIGNMENT + 1) * ALIGNMENT;
    *next = *next + bytes > POOL_BYTES ? 0 : *next;
    image.buffer = pool;
    image.offset = *next;
    *next += bytes;
    check(fov_image_crop(&image, offset, 0, WIDTH, HEIGHT, &image));
    return image;
}

static fov_image next_input(int channels, fov_depth depth, bool offset)
{
    if (!pools[depth])
        pools[depth] = make_pool(depth);
    return carve(pools[depth], &used[depth], channels, depth, offset);
}

static int64_t bytes_of(const fov_image *image)
{
    return (int64_t)image->width * image->height * image->channels *
           (int64_t)fov_depth_size(image->depth);
}

// Gives the bytes that the call has to read and write. With a mask that includes reading dst.
static int64_t make_set(const workload *work, image_set *set)
{
    int64_t bytes = 0;
    for (int i = 0; i < work->inputs; i++) {
        const char *name = work->operation ? work->operation->argument_names[i] : "";
        const bool is_weight = !strncmp(name, "weight", 6), is_total = !strcmp(name, "total");
        set->inputs[i] = next_input(is_weight ? 1 : work->channels,
                                    is_weight  ? FOV_F32
                                    : is_total ? work->result_depth
                                               : work->depth,
                                    work->arrangement == OFFSET);
        bytes += bytes_of(&set->inputs[i]);
    }
    set->mask = next_input(1, FOV_U8, false);
    set->dst = carve(results, &results_used, strcmp(work->name, "in_range") ? work->channels : 1,
                     work->result_depth, false);
    if (!work->operation) {
        set->dst.height = 1;
        check(fov_reduction_shape(work->reduction, work->channels, &set->dst.width,
                                  &set->dst.channels));
    }
    return bytes + bytes_of(&set->dst) +
           (work->arrangement == MASKED ? bytes_of(&set->mask) + bytes_of(&set->dst) : 0);
}

static void call(const workload *work, const image_set *set)
{
    const fov_image *mask = work->arrangement == MASKED ? &set->mask : NULL, *in = set->inputs;
    if (!work->name)
        check(fov_copy(queue, in, &set->dst));
    else if (work->operation)
        check(fov_apply(queue, work->operation, (const fov_image *[]){in, in + 1, in + 2, in + 3},
                        (double[]){1.25, 0.5, 3}, &set->dst,
                        FOV_PARAMS(fov_pointwise_params, .mask = mask)));
    else
        check(fov_reduce(queue, work->reduction, in, work->inputs > 1 ? in + 1 : NULL, &set->dst,
                         FOV_PARAMS(fov_reduce_params, .mask = mask)));
}

static double time_calls(const workload *work, const image_set *sets, int count, double *on_host)
{
    const double start = microseconds();
    for (int i = 0; i < count; i++)
        call(work, &sets[i]);
    *on_host = (microseconds() - start) / count;
    check(fov_queue_finish(queue));
    return (microseconds() - start) / count;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof *values, by_value);
    return values[ROUNDS / 2];
}

static void measure(const workload *work)
{
    static image_set sets[MOST_SETS], copies[MOST_SETS];
    const int count = fov_device_describe(fov_queue_device(queue))->is_gpu ? MOST_SETS : 4;
    for (int i = 0; i < count; i++) {
        const int length = (int)(make_set(work, &sets[i]) / 2);
        copies[i].inputs[0] = next_input(length / (WIDTH * HEIGHT) + 1, FOV_U8, false);
        copies[i].dst = carve(results, &results_used, length / (WIDTH * HEIGHT) + 1, FOV_U8, false);
        for (int side = 0; side < 2; side++) {
            fov_image *image = side ? &copies[i].dst : copies[i].inputs;
            image->row_stride = image->width = length;
            image->height = image->channels = 1;
        }
    }
    double ours[ROUNDS], theirs[ROUNDS], on_host[ROUNDS];
    time_calls(work, sets, 1, on_host);
    for (int round = 0; round < ROUNDS; round++) {
        theirs[round] = time_calls(&(workload){0}, copies, count, &on_host[round]);
        ours[round] = time_calls(work, sets, count, &on_host[round]);
    }
    if (work->arrangement == WHOLE)
        printf(" | %-3s %7.1f %4.1f", fov_depth_name(work->depth), median(ours),
               count == MOST_SETS ? median(on_host) : 0);
    printf(" %4.2f", median(theirs) / median(ours));
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

// u8 with three channels and f32 with one, into the depth that is usual for the operation.
static void measure_row(workload work)
{
    static const char *const tests[] = {"equal",    "not_equal", "less", "greater",
                                        "in_range", "scale_abs", NULL};
    static const char *const to_floats[] = {"convert", "accumulate", NULL};
    static const char *const of_floats[] = {"exp",       "log",   "sqrt",  "pow",
                                            "magnitude", "phase", "polar", NULL};
    printf("%-20s", work.name);
    for (int kind = 0; kind < 2; kind++) {
        const bool bytes = kind == 0 || strstr(work.name, "hamming");
        work.channels = kind == 0 ? 3 : 1;
        work.depth = bytes && !starts_with_any(work.name, of_floats) ? FOV_U8 : FOV_F32;
        work.result_depth = !work.operation                         ? FOV_F64
                            : starts_with_any(work.name, tests)     ? FOV_U8
                            : starts_with_any(work.name, to_floats) ? FOV_F32
                                                                    : work.depth;
        for (work.arrangement = WHOLE; work.arrangement < LAYOUTS; work.arrangement++)
            measure(&work);
    }
    printf("\n");
    fflush(stdout);
}

static bool is_chosen(const char *name, char **argv)
{
    return !argv[1] || !argv[2] || starts_with_any(name, (const char *const *)argv + 2);
}

int main(int argc, char **argv)
{
    static const workload reductions[] = {
        {"sum", NULL, FOV_REDUCE_SUM, 1},
        {"mean_std_dev", NULL, FOV_REDUCE_MEAN_STD_DEV, 1},
        {"count_non_zero", NULL, FOV_REDUCE_COUNT_NON_ZERO, 1},
        {"min_max", NULL, FOV_REDUCE_MIN_MAX, 1},
        {"dot", NULL, FOV_REDUCE_DOT, 2},
        {"norm_inf", NULL, FOV_REDUCE_NORM_INF, 1},
        {"norm_l1", NULL, FOV_REDUCE_NORM_L1, 2},
        {"norm_l2", NULL, FOV_REDUCE_NORM_L2, 1},
        {"norm_hamming", NULL, FOV_REDUCE_NORM_HAMMING, 2},
    };
    fov_device *device;
    check(fov_device_get(argc > 1 ? argv[1] : NULL, &device));
    check(fov_queue_create(device, NULL, &queue));
    results = make_pool(FOV_U8);
    printf("%s. For 3 channels, then 1: us, host us; rate whole, masked, at offset 1\n",
           fov_device_describe(device)->description);

    const fov_operation *operation;
    for (int i = 0; (operation = fov_operation_at(i)); i++)
        if (is_chosen(operation->name, argv))
            measure_row((workload){operation->name, operation, .inputs = operation->image_count});
    for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++)
        if (is_chosen(reductions[i].name, argv))
            measure_row(reductions[i]);
    return 0;
}
