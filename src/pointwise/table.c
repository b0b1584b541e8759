// What each row of operations.h gives the public interface: its description, and its function.
#include "pointwise/table.h"

#include "core/base.h"

#include <string.h>

#define PLUS_ONE(name, index) +1
#define QUOTED(name, index) #name,
#define ROW(name, work, rule, images, numbers, body)                                               \
    {{#name, 0 FOR_NAMES(PLUS_ONE, images), 0 FOR_NAMES(PLUS_ONE, numbers),                        \
      (const char *const[]){FOR_NAMES(QUOTED, images) FOR_NAMES(QUOTED, numbers)}},                \
     WORK_##work,                                                                                  \
     RULE_##rule,                                                                                  \
     #work,                                                                                        \
     #body},

const operation_row fov_operation_rows[OP_COUNT] = {ALL_OPERATIONS(ROW)};

#define COUNT_ROW(...) +1
enum {
    PUBLIC_ROWS = 0 OPERATIONS(COUNT_ROW)
};

const fov_operation *fov_operation_at(int index)
{
    return index >= 0 && index < PUBLIC_ROWS ? &fov_operation_rows[index].face : NULL;
}

const fov_operation *fov_operation_find(const char *name)
{
    for (int i = 0; name && i < PUBLIC_ROWS; i++)
        if (!strcmp(name, fov_operation_rows[i].face.name))
            return &fov_operation_rows[i].face;
    return NULL;
}

fov_status fov_operation_row(const fov_operation *operation, const operation_row **row)
{
    const uintptr_t offset = (uintptr_t)operation - (uintptr_t)fov_operation_rows;
    if (offset >= PUBLIC_ROWS * sizeof **row || offset % sizeof **row)
        return FAIL(FOV_ERR_ARGUMENT, "operation: is not one that fov_operation_find gave");
    *row = (const operation_row *)operation;
    return FOV_OK;
}

#define IMAGE_PARAMETER(name, index) const fov_image *name,
#define NUMBER_PARAMETER(name, index) double name,
#define LISTED(name, index) name,
#define FUNCTION(name, work, rule, images, numbers, body)                                          \
    fov_status fov_##name(fov_queue *queue,                                                        \
                          FOR_NAMES(IMAGE_PARAMETER, images) FOR_NAMES(NUMBER_PARAMETER, numbers)  \
                              const fov_image *dst,                                                \
                          const fov_pointwise_params *params)                                      \
    {                                                                                              \
        return fov_apply(queue, &fov_operation_rows[OP_##name].face,                               \
                         (const fov_image *[]){FOR_NAMES(LISTED, images)},                         \
                         (const double[]){FOR_NAMES(LISTED, numbers) 0}, dst, params);             \
    }

OPERATIONS(FUNCTION)
