// Where a product's numbers lie, for the CPU and the GPU.
//
// A complex product is a real one of twice the depth and twice the columns: a's row holds its parts
// side by side, and each of b's numbers x + iy stands for the block [x y; -y x].
#ifndef FOV_OPS_GEMM_MATRIX_H
#define FOV_OPS_GEMM_MATRIX_H

#include "gpu/dialect.h"

// A matrix after any transposing. Steps are in bytes.
typedef struct matrix_view {
    int64_t offset, row_step, column_step, batch_step;
} matrix_view;

// Of the real product.
typedef struct gemm_shape {
    int32_t rows, columns, depth, batch;
    int32_t reads_c, is_complex;
    matrix_view a, b, c, dst;
} gemm_shape;

#define GEMM_TILE 64  // A group's rows and columns.
#define GEMM_THREADS 128

// In a, c or dst. is_complex is 0 or 1.
DEVICE int64_t place_in(matrix_view matrix, int is_complex, int size, int row, int column)
{
    return row * matrix.row_step + (column >> is_complex) * matrix.column_step +
           (column & is_complex) * size;
}

DEVICE int64_t place_in_b(matrix_view b, int is_complex, int size, int row, int column)
{
    return place_in(b, is_complex, size, row >> is_complex, column ^ (row & is_complex));
}

DEVICE bool is_negated_in_b(int is_complex, int row, int column)
{
    return is_complex & row & ~column;
}

#endif
