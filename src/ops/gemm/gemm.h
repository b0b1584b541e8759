// Products of matrices: gemm.c checks and picks an engine, blas.c calls the installed libraries,
// and gemm_cpu.c and gemm.kernel are our own, on the layout of matrix.h.
#ifndef FOV_OPS_GEMM_GEMM_H
#define FOV_OPS_GEMM_GEMM_H

#include "core/check.h"
#include "core/isa.h"
#include "ops/gemm/matrix.h"

#include <foveal/gemm.h>

typedef struct gemm_plan {
    const fov_image *a, *b, *c, *dst;  // c is NULL if it is not read.
    double alpha, beta;
    fov_gemm_params options;
    gemm_shape shape;
} gemm_plan;

static inline double gemm_multiplications(const gemm_plan *plan)
{
    return (double)plan->shape.rows * plan->shape.columns * plan->shape.depth;
}

typedef fov_status gemm_cpu_fn(const gemm_plan *plan);
ISA_DECLARE(gemm_cpu_fn, fov_gemm_cpu);

fov_status fov_gemm_gpu(fov_queue *queue, const gemm_plan *plan);

// Fails, and says why, if the device's BLAS is missing or cannot take these matrices.
fov_status fov_blas_check(fov_queue *queue, const gemm_plan *plan);

// Whether it can take them, and should beat our own kernel.
bool fov_blas_pays(fov_queue *queue, const gemm_plan *plan);

// dst must hold c already, if there is one.
fov_status fov_blas_multiply(fov_queue *queue, const gemm_plan *plan);

#endif
