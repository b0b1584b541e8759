// The depth in which an operation works, and its constants and numbers as that depth sees them.
#ifndef FOV_POINTWISE_TYPING_H
#define FOV_POINTWISE_TYPING_H

#include "pointwise/steps.h"
#include "pointwise/table.h"

// May round the constants among `images`, and the numbers, to whole ones that act the same.
fov_depth fov_work_depth(const operation_row *row, fov_value *images, double *numbers,
                         fov_depth result);

// As an element of this depth.
step_number fov_element_from(double value, fov_depth depth);

// As the type W of a row that works in this depth.
step_number fov_number_from(double value, const operation_row *row, fov_depth depth);

#endif
