// A reduction's numbers as the objects that cv2 returns.
#ifndef FOV_PYTHON_REPORT_H
#define FOV_PYTHON_REPORT_H

#include "binding.h"

typedef struct reduction {
    fov_reduction kind;
    bool rows_first;  // Places are (row, column), and not (x, y).
} reduction;

// Where a reduction writes: a row of numbers for each image.
typedef struct report {
    fov_image image;
    reduction of;
    bool is_batch;
    double room[2 * FOV_MAX_SCALAR];  // Enough for one image.
} report;

// The model gives the batch. After a success, end the report on every path.
bool start_report(py_call *call, report *started, reduction of, const operand *model, int channels);

// One result, or for a batch a list of them. `filled` is what the reduction returned.
PyObject *end_report(py_call *call, report *ended, fov_status filled);

#endif
