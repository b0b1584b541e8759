// What launch.c tells reshape.kernel.
#ifndef FOV_POINTWISE_RESHAPE_ENTRY_H
#define FOV_POINTWISE_RESHAPE_ENTRY_H

#include "ops/resize/pixel.h"
#include "pointwise/number.h"

#define RESHAPE_COLUMNS 32
#define RESHAPE_ROWS 8

// OpenCL promises 1024 bytes of arguments, and these take half.
#define LISTED_BUFFERS 64

// One resized input, or one image of a list. The entries and then their tables share a buffer.
typedef struct source_entry {
    int64_t offset, row_stride;  // The offset is on top of the input's view's.
    int64_t x_table, y_table;    // In bytes from the first entry.
    resize_shape shape;
    int32_t left, top;  // Where the outputs show the table's first pixel.
    int16_t method, averages;
    int32_t buffer;  // Among the launch's.
} source_entry;

typedef struct reshape_settings {
    step_number padding[4];
    int32_t first_image, is_listed, swaps_planes, unused;
} reshape_settings;

#endif
