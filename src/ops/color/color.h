// The plans that the entry points hand to the CPU's and the GPU's schedules.
#ifndef FOV_OPS_COLOR_COLOR_H
#define FOV_OPS_COLOR_COLOR_H

#include "core/isa.h"
#include "ops/color/formats.h"
#include "ops/color/recipe.h"
#include "ops/color/tables.h"

typedef struct color_plan {
    const fov_image *src, *dst;
    int method;
    // The first and third channels trade places before the method, and after it.
    bool reverses_src, reverses_dst;
    color_table table;
    color_recipe recipe;
} color_plan;

// For images and formats that have passed their checks, and are not video.
color_plan fov_plan_color(const fov_image *src, fov_color from, const fov_image *dst, fov_color to);

typedef void color_schedule(const color_plan *plan);
ISA_DECLARE(color_schedule, fov_color_cpu);
fov_status fov_color_gpu(fov_queue *queue, const color_plan *plan);

typedef struct video_plan {
    const fov_image *picture, *luma;
    // In memory's order. If chroma is interleaved, the two are the same.
    const fov_image *chroma[2];
    chroma_rows rows[2];
    bool encodes, red_first, interleaved, v_first;
} video_plan;

// fov_convert_color with video on one side, once each image has been checked by itself.
fov_status fov_convert_frame(fov_queue *queue, const fov_image *src, fov_color from,
                             const fov_image *dst, fov_color to);

typedef void video_schedule(const video_plan *plan);
ISA_DECLARE(video_schedule, fov_video_cpu);
fov_status fov_video_gpu(fov_queue *queue, const video_plan *plan);

#endif
