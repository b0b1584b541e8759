// Running stages, which define.h describes, over the planes of one arena.
#ifndef FOV_TOOLS_STAGE_STAGE_H
#define FOV_TOOLS_STAGE_STAGE_H

#include "core/isa.h"
#include "gpu/kernel.h"
#include "tools/stage/picture.h"

typedef enum stage_kind {
    STAGE_MAP,
    STAGE_ITEM,
    STAGE_FILTER,
} stage_kind;

typedef struct stage {
    const char *name;
    const gpu_source *source;
    size_t args_size;
    stage_kind kind;
    int planes, radius;
    double sigma;  // 0 if the caller gives the taps.

    // On the CPU, from the site to column `end`. Each plane has a line, `line_size` after the last.
    void (*row)(const void *args, site at, int end);
    void (*fill)(const void *args, site at, int end, float *lines, int line_size);
    void (*drain)(const void *args, site at, int end, const float *lines, int line_size);
} stage;

// A tool lays out its planes, opens the arena, and then runs stages. The first failure stays in
// `status` and makes later stages do nothing, so a sequence of them needs one check.
typedef struct stage_runner {
    fov_queue *queue;
    fov_status status;
    int64_t arena_size;
    fov_buffer *arena;
    fov_image image;  // The one that the next stage may use, on the queue's device.
} stage_runner;

plane fov_stage_plane(stage_runner *runner, int width, int height);
plane fov_stage_layers(stage_runner *runner, int width, int height, int layers);

static inline void swap_planes(plane *a, plane *b)
{
    const plane first = *a;
    *a = *b;
    *b = first;
}

// Allocates the planes, filled with zeros.
fov_status fov_stage_open(stage_runner *runner);
void fov_stage_close(stage_runner *runner);

// Lets the next stage, and no later one, use one image.
picture fov_stage_picture(stage_runner *runner, const fov_image *image, fov_channel_order order);

// Waits, and copies a domain of a plane to host memory, without gaps.
void fov_stage_read(stage_runner *runner, plane from, stage_domain domain, void *to);

// Cut at the radius, and scaled to sum to 1.
stage_taps fov_stage_gaussian(double sigma, int radius);
stage_taps fov_stage_normalised(const double *weights, int radius);

void fov_stage_run(stage_runner *runner, const stage *which, stage_domain domain, const void *args,
                   const stage_taps *taps);

#define RUN_FILTER(runner, name, domain, args, taps)                                               \
    do {                                                                                           \
        ISA_DECLARE(const stage, fov_stage_##name); /* NOLINT(readability-redundant-*) */          \
        fov_stage_run(runner, ISA_PICK(fov_stage_##name), domain, args, taps);                     \
    } while (0)

#define RUN_STAGE(runner, name, domain, args) RUN_FILTER(runner, name, domain, args, NULL)

typedef void stage_schedule(const stage *which, site memory, stage_domain domain, const void *args,
                            const stage_taps *taps);
ISA_DECLARE(stage_schedule, fov_stage_run_cpu);

#endif
