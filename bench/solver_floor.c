// Times a step of the super-resolver's solver at x4, beside the least that its bytes and its
// arithmetic take on the same device. docs/super-resolution.md counts both.
//
// Usage: solver-floor DEVICE [WIDTH HEIGHT]     of the frames; 480 270 gives 1080p
#include "core/threads.h"
#include "tools/superres/restorer.h"

#include <foveal/foveal.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    STEPS = 4,       // Timed together on the CPU.
    GPU_STEPS = 20,  // Enough that the wait for the queue adds little to either time.
    ROUNDS = 30,
    OPERATIONS = 125,  // Of a pixel in a step.
    CHAINS = 6,        // Of additions, and of multiplications: enough to fill every pipe.
    REPEATS = 1 << 20,
};

#if defined(__AVX512F__)
#define WIDEST 16
#elif defined(__AVX__)
#define WIDEST 8
#else
#define WIDEST 4
#endif
typedef float widest __attribute__((vector_size(4 * WIDEST)));

static void check(fov_status status)
{
    if (status != FOV_OK) {
        fprintf(stderr, "solver-floor: %s\n", fov_last_error());
        exit(1);
    }
}

static double milliseconds(fov_queue *queue)
{
    check(fov_queue_finish(queue));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void add_and_multiply(void *unused, int task)
{
    static volatile float one = 1;
    const widest operand = one + (widest){0};
    widest sums[CHAINS], products[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        sums[i] = products[i] = operand * one;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
#pragma GCC unroll 6
        for (int i = 0; i < CHAINS; i++) {
            sums[i] += operand;
            products[i] *= operand;
        }
    }
    for (int i = 0; i < CHAINS * WIDEST; i++) {
        volatile float kept = sums[i / WIDEST][i % WIDEST] + products[i / WIDEST][i % WIDEST];
        (void)kept, (void)unused, (void)task;
    }
}

// Reads the step's seven planes and writes one of them, with next to no arithmetic.
static void touch_planes(void *context, int task)
{
    const restorer *r = context;
    const window *w = &r->planes;
    const plane read[] = {w->estimate, w->mass, w->links, w->target, w->smoothness, w->step_size};
    const int64_t size = (int64_t)w->canvas_width * w->canvas_height / WIDEST;
    typedef int32_t bits __attribute__((vector_size(sizeof(widest)), aligned(4), may_alias));
    float *arena = r->runner.arena->memory;
    bits *to = (bits *)(arena + w->previous_estimate.start);
    static volatile int32_t none = 0;
    const int32_t mask = none;
    const int64_t end = fov_part_start(size, fov_cpu_threads(), task + 1);
    for (int64_t i = fov_part_start(size, fov_cpu_threads(), task); i < end; i++) {
        bits all = {0};
#pragma GCC unroll 6
        for (int p = 0; p < COUNT_OF(read); p++)
            all ^= ((const bits *)(arena + read[p].start))[i];
        to[i] ^= all & mask;
    }
}

// A GPU moves as many bytes in a copy of four planes.
static void move_bytes(restorer *r, const fov_image *copies)
{
    if (fov_queue_is_cpu(r->runner.queue))
        fov_parallel_for(fov_cpu_threads(), touch_planes, r);
    else
        check(fov_copy(r->runner.queue, &copies[0], &copies[1]));
}

// Leaves the weights of a frame of noise on the canvas. A step's time does not depend on them.
static void prepare(restorer *r, fov_queue *queue, int width, int height)
{
    superres_settings settings;
    check(fov_superres_settings(NULL, &settings));
    fov_image noise, frame, result;
    fov_device *device = fov_queue_device(queue);
    uint8_t *values = malloc((size_t)width * (size_t)height);
    for (uint32_t i = 0, state = 1; values && i < (uint32_t)(width * height); i++)
        values[i] = (uint8_t)((state = state * 1664525 + 1013904223) >> 24);
    noise = fov_image_wrap(values, width, height, 1, FOV_U8, 0);
    check(fov_image_create(device, width, height, 1, FOV_U8, &frame));
    check(fov_image_create(device, 4 * width, 4 * height, 1, FOV_U8, &result));
    check(fov_copy(queue, &noise, &frame));
    check(fov_restorer_open(r, queue, &settings, &frame, 0));
    check(fov_restorer_add(r, 0, &frame));
    check(fov_restorer_enlarge(r, 0, 1, &result));
    check(fov_queue_finish(queue));
    r->planes.prior_weight = r->model.prior_weight;
    fov_image_release(&frame);
    fov_image_release(&result);
    free(values);
}

int main(int argc, char **argv)
{
    fov_device *device;
    fov_queue *queue;
    check(fov_device_get(argc > 1 ? argv[1] : NULL, &device));
    check(fov_queue_create(device, NULL, &queue));
    static restorer r;
    prepare(&r, queue, argc > 3 ? (int)strtol(argv[2], NULL, 10) : 480,
            argc > 3 ? (int)strtol(argv[3], NULL, 10) : 270);
    window *w = &r.planes;
    const bool on_cpu = fov_queue_is_cpu(queue);
    const int steps = on_cpu ? STEPS : GPU_STEPS;
    fov_image copies[2] = {0};
    for (int i = 0; i < 2 && !on_cpu; i++)
        check(fov_image_create(device, w->canvas_width, w->canvas_height, 4, FOV_F32, &copies[i]));

    // The quickest round of each, since whatever else runs can only add to a time.
    const double operations = (double)OPERATIONS * w->canvas_width * w->canvas_height;
    double step = INFINITY, memory = INFINITY, arithmetic = on_cpu ? INFINITY : 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = milliseconds(queue);
        fov_descend(&r.descent, &r.runner, w, &r.model.camera, steps);
        check(r.runner.status);
        const double stepped = milliseconds(queue);
        for (int i = 0; i < steps; i++)
            move_bytes(&r, copies);
        const double moved = milliseconds(queue);
        step = fmin(step, (stepped - start) / steps);
        memory = fmin(memory, (moved - stepped) / steps);
        if (on_cpu) {
            fov_parallel_for(fov_cpu_threads(), add_and_multiply, NULL);
            const double done = 2.0 * CHAINS * WIDEST * REPEATS * fov_cpu_threads();
            arithmetic = fmin(arithmetic, (milliseconds(queue) - moved) * operations / done);
        }
    }
    printf("%s, canvas of %dx%d\n", fov_device_describe(device)->description, w->canvas_width,
           w->canvas_height);
    printf("step %.3f ms, memory floor %.3f ms", step, memory);
    if (on_cpu)
        printf(", arithmetic floor %.3f ms", arithmetic);
    printf(": %.0f%% of the floor's speed\n", 100 * fmax(memory, arithmetic) / step);
    return 0;
}
