// Products of matrices.
#include "binding.h"

// cv2's flags.
enum {
    GEMM_1_T = 1,
    GEMM_2_T = 2,
    GEMM_3_T = 4,
};

static PyObject *multiply(py_call *call, bool has_engine)
{
    static const choice engines[] = {
        {"auto", FOV_GEMM_AUTO}, {"own", FOV_GEMM_OWN}, {"blas", FOV_GEMM_BLAS}, {0}};
    static const char *const names[] = {"a", "src1", "b", "src2", "c", "src3", NULL};
    const operand *a = arg_input(call, "src1"), *b = arg_input(call, "src2");
    const double alpha = has_engine ? arg_double_or(call, "alpha", 1) : arg_double(call, "alpha");
    PyObject *given = has_engine ? arg_optional(call, "src3") : arg_required(call, "src3");
    const double beta = has_engine ? arg_double_or(call, "beta", 0) : arg_double(call, "beta");
    const operand *c =
        given && given != Py_None && beta != 0 ? to_input(call, "src3", given) : NULL;
    operand *dst = arg_output(call, "dst");
    const int flags = arg_int_or(call, "flags", 0);
    const fov_gemm_params params = {
        sizeof params, flags & GEMM_1_T, flags & GEMM_2_T, flags & GEMM_3_T,
        has_engine ? arg_choice(call, "engine", engines) : FOV_GEMM_AUTO};
    if (!args_end(call))
        return NULL;
    if (flags & ~(GEMM_1_T | GEMM_2_T | GEMM_3_T))
        return fail(call, PyExc_ValueError,
                    "flags: %d is not made of GEMM_1_T, GEMM_2_T and GEMM_3_T", flags);

    // The result is a batch if either factor is.
    call->first_input = b->axes == 4 && b->image.batch >= a->image.batch ? b : a;
    const size_2d size = {params.transpose_b ? b->image.height : b->image.width,
                          params.transpose_a ? a->image.width : a->image.height};
    if (!output_sized(call, dst, size, a->image.channels, a->image.depth))
        return NULL;
    call->renamed = names;
    RUN(call, fov_gemm(call->queue, &a->image, &b->image, c ? &c->image : NULL, alpha, beta,
                       &dst->image, &params));
    return result(dst);
}

BINDING(gemm, "src1, src2, alpha, src3, beta, dst=None, flags=0",
        "alpha * src1 @ src2 + beta * src3, each transposed if flags has its GEMM_n_T.\n\n"
        "Two channels are a complex number. src3 may be None, and is not read if beta is 0.")
{
    return multiply(call, false);
}

BINDING(
    matmul, "src1, src2, alpha=1.0, src3=None, beta=0.0, dst=None, flags=0, engine='auto'",
    "cv.gemm, with a choice of who multiplies.\n\n"
    "'blas' is OpenBLAS, cuBLAS or CLBlast, 'own' is Foveal's kernel, and 'auto' is the BLAS for\n"
    "large matrices if it is installed.")
{
    return multiply(call, true);
}
