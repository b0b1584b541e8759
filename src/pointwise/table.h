// The rows of operations.h as data.
#ifndef FOV_POINTWISE_TABLE_H
#define FOV_POINTWISE_TABLE_H

#include "pointwise/operations.h"

#include <foveal/pointwise.h>

typedef enum operation_work {
    WORK_EXACT,
    WORK_TEST,
    WORK_REAL,
    WORK_FLOAT,
    WORK_BITS,
} operation_work;

typedef enum operation_rule {
    RULE_PLAIN,
    RULE_CONVERT,       // Has its own choice of type, and loops for every pair of depths.
    RULE_DIVIDE,        // Dividing by 0 gives 0 in an integer dst, whatever the work's depth.
    RULE_POWER,         // Small whole powers are products, and a half is a square root.
    RULE_BLEND,         // The last two images have one channel.
    RULE_ALL_CHANNELS,  // The result has one channel, set if all are.
    RULE_LEVEL,         // For integers, the first number is rounded down.
    // An integer meets a fraction b as it would meet b rounded down, or up, or any it cannot equal.
    RULE_FLOOR_B,
    RULE_CEIL_B,
    RULE_EQUALITY,
} operation_rule;

#define OPERATION_INDEX(name, ...) OP_##name,
typedef enum operation_index {
    ALL_OPERATIONS(OPERATION_INDEX) OP_COUNT
} operation_index;

typedef struct operation_row {
    fov_operation face;  // First, so that a pointer to it is one to the row.
    operation_work work;
    operation_rule rule;
    const char *work_name, *body;
} operation_row;

extern const operation_row fov_operation_rows[OP_COUNT];

// Fails for a pointer that is not one of ours.
fov_status fov_operation_row(const fov_operation *operation, const operation_row **row);

#endif
