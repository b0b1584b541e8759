// Products of matrices.
#ifndef FOVEAL_GEMM_H
#define FOVEAL_GEMM_H

#include <foveal/image.h>

#endif
