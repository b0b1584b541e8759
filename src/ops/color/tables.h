// The tables of Lab and Luv, which recipe.h lays out. Each is built when it is first needed.
#ifndef FOV_OPS_COLOR_TABLES_H
#define FOV_OPS_COLOR_TABLES_H

#include "core/base.h"

typedef enum color_table {
    TABLE_NONE,
    TABLE_SRGB_TO_LAB,
    TABLE_LINEAR_TO_LAB,
    TABLE_SRGB_LEVELS,
    TABLE_LINEAR_LEVELS,
    TABLE_SPLINES,
    TABLE_LAB_GRID,
    TABLE_LUV_GRID,
    TABLE_COUNT,
} color_table;

// NULL for TABLE_NONE.
const uint8_t *fov_color_table(color_table table);
size_t fov_color_table_bytes(color_table table);

// Rows of X, Y and Z with columns of red, green and blue; the inverse; and the XYZ of white.
extern const double fov_rgb_to_xyz[3][3], fov_xyz_to_rgb[3][3], fov_white_xyz[3];

#endif
