#ifndef FOV_POINTWISE_CONVERT_H
#define FOV_POINTWISE_CONVERT_H

#include "core/isa.h"

#include <foveal/image.h>

typedef struct convert_job {
    const fov_image *src, *dst;
    double alpha, beta;
    bool in_f64;
} convert_job;

typedef void convert_cpu_fn(const convert_job *job);
ISA_DECLARE(convert_cpu_fn, fov_convert_cpu);

#endif
