// BTV-L1's public steps, between their checks and their loops.
#ifndef FOV_TOOLS_BTV_STEPS_H
#define FOV_TOOLS_BTV_STEPS_H

#include "core/image.h"
#include "core/isa.h"
#include "tools/btv/arguments.h"

#include <foveal/btv.h>

fov_status fov_btv_prior(int kernel_size, double alpha, btv_prior *prior);

typedef void btv_step_loop(const btv_step *step, const fov_image *a, const fov_image *b,
                           const fov_image *dst);
ISA_DECLARE(btv_step_loop, fov_btv_step_cpu);

#endif
