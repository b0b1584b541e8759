// Products of matrices.
#ifndef FOVEAL_GEMM_H
#define FOVEAL_GEMM_H

#include <foveal/image.h>

// Who multiplies. A BLAS is OpenBLAS on the CPU, cuBLAS on CUDA and CLBlast on OpenCL. It is opened
// on first use, and OpenBLAS runs on threads of its own.
typedef enum fov_gemm_engine {
    FOV_GEMM_AUTO,  // The BLAS for large matrices, if it is there and suits them and the CPU.
    FOV_GEMM_OWN,   // Foveal's kernel, whose results do not depend on the number of threads.
    FOV_GEMM_BLAS,  // FOV_ERR_UNAVAILABLE or FOV_ERR_UNSUPPORTED where AUTO could not use it.
} fov_gemm_engine;

typedef struct fov_gemm_params {
    size_t size;                                 // Set by FOV_PARAMS.
    bool transpose_a, transpose_b, transpose_c;  // Complex numbers are not conjugated.
    fov_gemm_engine engine;
} fov_gemm_params;

// dst = alpha * a * b + beta * c, as cv::gemm. A matrix is an image with one channel, or two for
// complex numbers. An operand's batch is dst's, or 1 to serve every product.
//
// Sums are in the matrices' depth. Their order, and so their rounding, differs between devices and
// engines, but not between runs. c may be NULL, and is not looked at if beta is 0. dst may be any
// operand, which for a, b or a transposed c costs a copy, but may not otherwise overlap one. params
// may be NULL. Returns FOV_ERR_SHAPE or FOV_ERR_DEPTH if the matrices do not fit, and
// FOV_ERR_UNSUPPORTED for a side of over 2^29, or for f64 on a device without doubles.
// Python: cv.gemm, foveal.matmul
// Depths: f32, f64.
// OpenCV: The rounding of a sum in another order.
// Devices: Sums may differ.
FOV_API fov_status fov_gemm(fov_queue *queue, const fov_image *a, const fov_image *b,
                            const fov_image *c, double alpha, double beta, const fov_image *dst,
                            const fov_gemm_params *params);

#endif
