#include "harness/harness.h"

#include <complex.h>
#include <math.h>

#define FLOATS (DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F64))

static double complex number_at(const fov_image *matrix, int index, bool transposed, int row,
                                int column)
{
    const int64_t y =
        (int64_t)(index % matrix->batch) * matrix->height + (transposed ? column : row);
    const int64_t at = (y * matrix->width + (transposed ? row : column)) * matrix->channels;
    return get_element(matrix, at) + (matrix->channels == 2 ? get_element(matrix, at + 1) * I : 0);
}

// Small whole numbers, whose sums are exact in any order.
static fov_image random_matrix(test_case *t, int rows, int columns, bool transposed, int channels,
                               int batch)
{
    const shape size = {transposed ? rows : columns, transposed ? columns : rows, channels,
                        random_int(t, 0, 1) ? batch : 1};
    const fov_image matrix = host_image(size, t->depth);
    for (int64_t i = 0; i < element_count(&matrix); i++)
        set_element(&matrix, i, random_int(t, -40, 40));
    return matrix;
}

static void check_product(test_case *t, fov_gemm_engine engine)
{
    // Past a tile and a slab, one side at a time.
    const int rows = random_int(t, 1, t->round % 6 == 3 ? 600 : 20),
              columns = random_int(t, 1, t->round % 6 == 4 ? 600 : 70);
    const int depth = random_int(t, 1, t->round % 6 == 5 ? 600 : 30),
              batch = random_int(t, 0, 3) ? 1 : 3;
    const bool few = wants_few_kernels(t);
    const int channels = 1 + (few ? t->depth == FOV_F64 : t->round / 6 % 2);
    const int flags = random_int(t, 0, 7);
    const fov_gemm_params params = {sizeof params, few ? channels == 2 : flags & 1,
                                    few ? channels == 2 : flags & 2, flags & 4, engine};
    const fov_image a = random_matrix(t, rows, depth, params.transpose_a, channels, batch);
    const fov_image b = random_matrix(t, depth, columns, params.transpose_b, channels, batch);
    const fov_image c = random_matrix(t, rows, columns, params.transpose_c, channels, batch);
    const double alpha = random_int(t, 0, 1) ? 1 : -0.5, beta = random_int(t, 0, 2) * 0.25;

    const fov_image expected = host_image((shape){columns, rows, channels, batch}, t->depth);
    for (int64_t i = 0; i < element_count(&expected) / channels; i++) {
        const int column = (int)(i % columns), row = (int)(i / columns % rows),
                  index = (int)(i / columns / rows);
        double complex sum = 0;
        for (int k = 0; k < depth; k++)
            sum += number_at(&a, index, params.transpose_a, row, k) *
                   number_at(&b, index, params.transpose_b, k, column);
        sum = alpha * sum + beta * number_at(&c, index, params.transpose_c, row, column);
        for (int part = 0; part < channels; part++)
            set_element(&expected, i * channels + part, part ? cimag(sum) : creal(sum));
    }

    fov_image (*place)(test_case *, const fov_image *) =
        engine == FOV_GEMM_BLAS ? aligned_roi_of : roi_of;
    const fov_image noise = random_image(t, shape_of(&expected), t->depth);
    const fov_image on_target[] = {place(t, &a), place(t, &b), place(t, &c), place(t, &noise)};
    const fov_status status = fov_gemm(t->queue, &on_target[0], &on_target[1], &on_target[2], alpha,
                                       beta, &on_target[3], &params);
    if (status == FOV_ERR_UNAVAILABLE)
        skip_test("its BLAS is not installed");
    REQUIRE_OK(status);
    expect_pixels(t, &on_target[3], &expected, 1e-300);  // Zero may have either sign.
}

TEST_ROUNDS(gemm_of_our_own_is_the_product, FLOATS, 12)
{
    check_product(t, FOV_GEMM_OWN);
}

TEST_ROUNDS(gemm_by_a_blas_is_the_product, FLOATS, 12)
{
    // CLBlast takes many seconds to compile each depth for a CPU.
    if (t->compile_only || (wants_few_kernels(t) && (t->depth == FOV_F64 || t->round > 1)))
        return;
    check_product(t, FOV_GEMM_BLAS);
}

static fov_image filled(test_case *t, int side, double value)
{
    const fov_image matrix = filled_image((shape){side, side, 1, 1}, FOV_F32, value);
    return t ? aligned_roi_of(t, &matrix) : matrix;
}

TEST_TARGETS(gemm_with_a_beta_of_zero_reads_neither_c_nor_dst)
{
    for (fov_gemm_engine engine = FOV_GEMM_AUTO; engine <= FOV_GEMM_BLAS; engine++)
        for (int side = 3; side <= 200; side += 197) {
            const fov_image ones = filled(t, side, 1), c = filled(t, side, NAN),
                            dst = filled(t, side, NAN);
            const fov_status status = fov_gemm(t->queue, &ones, &ones, &c, 1, 0, &dst,
                                               FOV_PARAMS(fov_gemm_params, .engine = engine));
            if (engine == FOV_GEMM_BLAS && status == FOV_ERR_UNAVAILABLE)
                return;
            REQUIRE_OK(status);
            const fov_image expected = filled(NULL, side, side);
            expect_pixels(t, &dst, &expected, EXACT);
        }
}

TEST_TARGETS(gemm_may_write_over_an_operand)
{
    const fov_image a = filled(t, 70, 2), c = filled(t, 70, 5);
    REQUIRE_OK(fov_gemm(t->queue, &a, &a, &c, 1, 2, &c, NULL));
    REQUIRE_OK(fov_gemm(t->queue, &a, &a, &c, 1, 1, &a, NULL));
    const fov_image expected = filled(NULL, 70, 280 + 290);
    expect_pixels(t, &a, &expected, EXACT);
}

TEST(gemm_does_not_depend_on_threads)
{
    const fov_image a = random_image(t, (shape){300, 130, 1, 1}, FOV_F32);
    fov_image products[2];
    for (int i = 0; i < 2; i++) {
        products[i] = host_image((shape){130, 130, 1, 1}, FOV_F32);
        REQUIRE_OK(fov_cpu_set_threads(1 + 4 * i));
        REQUIRE_OK(
            fov_gemm(NULL, &a, &a, NULL, 1, 0, &products[i],
                     FOV_PARAMS(fov_gemm_params, .transpose_b = true, .engine = FOV_GEMM_OWN)));
    }
    expect_pixels(t, &products[1], &products[0], EXACT);
}
