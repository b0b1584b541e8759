// What the arithmetic of a conversion is told, on the host and in kernels alike.
#ifndef FOV_OPS_COLOR_RECIPE_H
#define FOV_OPS_COLOR_RECIPE_H

#include "gpu/depth.h"

// These are macros because the kernel is specialised by them.
#define METHOD_REORDER 0
#define METHOD_GRAY 1
#define METHOD_MATRIX 2
#define METHOD_TO_CHROMA 3  // Luma and two differences from it.
#define METHOD_FROM_CHROMA 4
#define METHOD_TO_HSV 5
#define METHOD_FROM_HSV 6
#define METHOD_TO_HLS 7
#define METHOD_FROM_HLS 8
#define METHOD_TO_LAB 9
#define METHOD_FROM_LAB 10
#define METHOD_TO_LUV 11
#define METHOD_FROM_LUV 12
#define METHOD_GRID 13  // Interpolation among stored answers.

typedef struct color_recipe {
    int32_t fixed[9];  // The method's weights for integers,
    float real[9];     // and for floats.
    float turn;        // The hue that stands for 360 degrees.
    int32_t is_srgb;
} color_recipe;

// Bits after the point in weights, and in Lab's and Luv's integer forms.
#define GRAY_BITS 15
#define MATRIX_BITS 12
#define CHROMA_BITS 14
#define CIE_BITS 14
#define ROOT_BITS 15

// The table for u8 to Lab: 256 halfwords of linear light up to LIGHT_MAX, and then Lab's cube root
// of each such amount.
#define LIGHT_MAX 2040
#define ROOTS_OFFSET 512
#define TO_LAB_BYTES (ROOTS_OFFSET + 2 * 2048)

// The table for the way back: a byte for each amount of linear light.
#define LIGHT_LEVELS 4096

// The table for floats: three cubic splines, with four coefficients for each segment.
#define SEGMENTS 1024
#define SPLINE_BYTES (16 * SEGMENTS)
#define SPLINE_DECODE 0
#define SPLINE_ENCODE 1
#define SPLINE_ROOT 2  // Up to 1.5, and not 1.

// A grid's cell holds, for each of three channels, the halfwords at its eight corners.
#define GRID_SIDE 33
#define CELL_BYTES 48

// 13 times the white point's u' and v'.
#define WHITE_U 2.5719123F
#define WHITE_V 6.0884485F

// Where chroma row j of a video frame lies. A plane that is `folded` has two to an image's row.
typedef struct chroma_rows {
    gpu_view view;
    int32_t first, folded;
} chroma_rows;

DEVICE int64_t chroma_offset(chroma_rows rows, int width, int index, int j)
{
    const int row = rows.first + j;
    return row_offset(rows.view, index, row >> rows.folded) + (row & rows.folded) * (width / 2);
}

#define VIDEO_THREADS 128

#endif
