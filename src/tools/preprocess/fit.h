// Where an image goes in the result.
#ifndef FOV_TOOLS_PREPROCESS_FIT_H
#define FOV_TOOLS_PREPROCESS_FIT_H

#include "pointwise/reshape/reshape.h"

#include <foveal/preprocess.h>

// Sets the size and place of placed->src in a result of this size. A side that would not fit an
// int32_t is INT32_MAX.
void fov_fit_image(const fov_preprocess_params *options, int width, int height,
                   placed_image *placed);

fov_fit_mapping fov_fit_mapping_of(const placed_image *placed, fov_crop crop);

#endif
