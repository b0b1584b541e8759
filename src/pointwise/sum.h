#ifndef FOV_POINTWISE_SUM_H
#define FOV_POINTWISE_SUM_H

#include "core/isa.h"

#include <foveal/image.h>

#define SUM_MAX_CHANNELS 4

// Sums one image, not a batch.
typedef void sum_cpu_fn(const fov_image *src, double *sums);
ISA_DECLARE(sum_cpu_fn, fov_sum_cpu);

#endif
