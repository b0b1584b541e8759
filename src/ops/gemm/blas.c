// OpenBLAS, cuBLAS and CLBlast, opened at run time like the drivers.
#include "core/machine.h"
#include "gpu/cuda_context.h"
#include "ops/gemm/gemm.h"

#include <foveal/pointwise.h>

#include <string.h>

// Under these many multiplications, calling a library costs more than its kernels gain.
#define LEAST_ON_A_CPU 0x1p26
#define LEAST_ON_A_GPU 0x1p24

enum {
    ROW_MAJOR = 101,  // CBLAS's numbers, which CLBlast shares.
    AS_IT_IS = 111,
    MOST_CUDA_DEVICES = 64,
    ON_OPENMP = 2,  // From openblas_get_parallel.
};

typedef struct __attribute__((aligned(8))) complex_float {
    float real, imaginary;
} complex_float;

typedef struct __attribute__((aligned(16))) complex_double {
    double real, imaginary;
} complex_double;

#define CBLAS(scalar)                                                                              \
    (int, int, int, int, int, int, scalar, const void *, int, const void *, int, scalar, void *,   \
     int)
#define CUBLAS                                                                                     \
    (void *, int, int, int, int, int, const void *, const void *, int, const void *, int,          \
     const void *, void *, int)
#define CLBLAST(scalar)                                                                            \
    (int, int, int, size_t, size_t, size_t, scalar, void *, size_t, size_t, void *, size_t,        \
     size_t, scalar, void *, size_t, size_t, void **, void **)

// clang-format off
#define OPENBLAS_API(X)                                                                            \
    X(void, cblas_sgemm, CBLAS(float))                                                             \
    X(void, cblas_dgemm, CBLAS(double))                                                            \
    X(void, cblas_cgemm, CBLAS(const void *))                                                      \
    X(void, cblas_zgemm, CBLAS(const void *))                                                      \
    X(int, openblas_get_num_threads, (void))                                                       \
    X(int, openblas_get_parallel, (void))                                                          \
    X(const char *, openblas_get_corename, (void))
#define CUBLAS_API(X)                                                                              \
    X(int, cublasSgemm_v2, CUBLAS)                                                                 \
    X(int, cublasDgemm_v2, CUBLAS)                                                                 \
    X(int, cublasCgemm_v2, CUBLAS)                                                                 \
    X(int, cublasZgemm_v2, CUBLAS)                                                                 \
    X(int, cublasCreate_v2, (void **handle))                                                       \
    X(int, cublasSetStream_v2, (void *handle, void *stream))
#define CLBLAST_API(X)                                                                             \
    X(int, CLBlastSgemm, CLBLAST(float))                                                           \
    X(int, CLBlastDgemm, CLBLAST(double))                                                          \
    X(int, CLBlastCgemm, CLBLAST(complex_float))                                                   \
    X(int, CLBlastZgemm, CLBLAST(complex_double))

static struct { OPENBLAS_API(LIBRARY_FIELD) } openblas;
static struct { CUBLAS_API(LIBRARY_FIELD) } cublas;
static struct { CLBLAST_API(LIBRARY_FIELD) } clblast;
// clang-format on

typedef struct blas_library {
    const fov_backend *backend;
    const char *name, *files[3];
    const char *const *function_names;
    void *functions;
    pthread_once_t once;
    fov_outcome opening;
} blas_library;

#define NAMES_OF(API)                                                                              \
    (const char *const[])                                                                          \
    {                                                                                              \
        API(LIBRARY_NAME) NULL                                                                     \
    }
static blas_library libraries[] = {
    {&fov_cpu_backend,
     "OpenBLAS",
     {"libopenblas.so.0"},
     NAMES_OF(OPENBLAS_API),
     &openblas,
     PTHREAD_ONCE_INIT},
    {&fov_cuda_backend,
     "cuBLAS",
     {"libcublas.so.13", "libcublas.so.12"},
     NAMES_OF(CUBLAS_API),
     &cublas,
     PTHREAD_ONCE_INIT},
    {&fov_opencl_backend,
     "CLBlast",
     {"libclblast.so.1"},
     NAMES_OF(CLBLAST_API),
     &clblast,
     PTHREAD_ONCE_INIT},
};

static blas_library *library_of(fov_queue *queue)
{
    for (int i = 0; i < COUNT_OF(libraries); i++)
        if (libraries[i].backend == fov_queue_device(queue)->backend)
            return &libraries[i];
    return NULL;
}

static _Thread_local blas_library *to_open;  // pthread_once passes no argument.

static void open_once(void)
{
    fov_status status = FOV_ERR_UNAVAILABLE;
    for (const char *const *file = to_open->files; *file && status != FOV_OK; file++)
        status = fov_library_load(*file, to_open->function_names, to_open->functions);
    if (status != FOV_OK)
        fov_set_error("engine: %s is not installed (%s)", to_open->name, fov_last_error());
    fov_outcome_keep(&to_open->opening, status);
}

// A lock here could be held for ever in a child that is forked meanwhile. pthread_once starts
// again.
static fov_status open_library(blas_library *library)
{
    if (!library)
        return FAIL(FOV_ERR_UNAVAILABLE, "engine: this device has no BLAS");
    to_open = library;
    pthread_once(&library->once, open_once);
    return fov_outcome_report(&library->opening);
}

// The numbers from one row to the next, or 0 if a BLAS cannot say that.
static int leading_dimension(const fov_image *image)
{
    const int64_t pixel = fov_pixel_bytes(image);
    const int64_t stride = image->height > 1 ? image->row_stride : fov_row_bytes(image);
    const uint64_t places = fov_image_address(image) | (uint64_t)stride |
                            (image->batch > 1 ? (uint64_t)image->batch_stride : 0);
    return places % (uint64_t)pixel == 0 && stride >= fov_row_bytes(image) &&
                   stride / pixel <= INT32_MAX
               ? (int)(stride / pixel)
               : 0;
}

fov_status fov_blas_check(fov_queue *queue, const gemm_plan *plan)
{
    if (!leading_dimension(plan->a) || !leading_dimension(plan->b) || !leading_dimension(plan->dst))
        return FAIL(FOV_ERR_UNSUPPORTED,
                    "engine: a BLAS needs rising rows, aligned to whole numbers");
    if (fov_queue_device(queue)->index >= MOST_CUDA_DEVICES)
        return FAIL(FOV_ERR_UNSUPPORTED, "engine: a BLAS serves only the first %d devices",
                    MOST_CUDA_DEVICES);
    TRY(open_library(library_of(queue)));
    if (fov_queue_is_cpu(queue) && openblas.openblas_get_parallel() == ON_OPENMP &&
        openblas.openblas_get_num_threads() > 1 && fov_machine_is_forked())
        return FAIL(FOV_ERR_UNSUPPORTED,
                    "engine: this OpenBLAS runs on OpenMP, which hangs after fork");
    return FOV_OK;
}

// On a CPU that is newer than itself, OpenBLAS falls back to narrower vectors than ours.
static bool openblas_suits_the_cpu(void)
{
    const char *core = openblas.openblas_get_corename();
    const bool is_narrower = fov_isa_current() == FOV_ISA_AVX512
                                 ? !strstr("SkylakeX Cooperlake SapphireRapids", core)
                                 : fov_isa_current() == FOV_ISA_AVX2 && !strcmp(core, "Prescott");
    return !is_narrower && openblas.openblas_get_num_threads() <= fov_cpu_threads();
}

bool fov_blas_pays(fov_queue *queue, const gemm_plan *plan)
{
    // With an alpha of 0, a BLAS does not read the operands, and would hide their NaN.
    const bool on_cpu = fov_queue_is_cpu(queue);
    if (gemm_multiplications(plan) < (on_cpu ? LEAST_ON_A_CPU : LEAST_ON_A_GPU) ||
        plan->alpha == 0 || fov_blas_check(queue, plan) != FOV_OK)
        return false;
    return !on_cpu || openblas_suits_the_cpu();
}

// One product of a batch. The kind counts S, D, C and Z.
typedef struct blas_call {
    int kind, m, n, k;
    bool transpose_a, transpose_b;
    complex_double alpha, beta;
    complex_float single_alpha, single_beta;
    fov_image a, b, dst;
} blas_call;

#define IN_HOST_MEMORY(image) fov_row(&(image), 0, 0), leading_dimension(&(image))
#define ROW_MAJOR_CALL(function, call, alpha, beta, PLACE, ...)                                    \
    function(ROW_MAJOR, AS_IT_IS + (call)->transpose_a, AS_IT_IS + (call)->transpose_b, (call)->m, \
             (call)->n, (call)->k, alpha, PLACE((call)->a), PLACE((call)->b), beta,                \
             PLACE((call)->dst) __VA_ARGS__)

static fov_status call_openblas(const blas_call *c)
{
    switch (c->kind) {
    case 0:
        ROW_MAJOR_CALL(openblas.cblas_sgemm, c, c->single_alpha.real, c->single_beta.real,
                       IN_HOST_MEMORY, );
        break;
    case 1:
        ROW_MAJOR_CALL(openblas.cblas_dgemm, c, c->alpha.real, c->beta.real, IN_HOST_MEMORY, );
        break;
    case 2:
        ROW_MAJOR_CALL(openblas.cblas_cgemm, c, &c->single_alpha, &c->single_beta,
                       IN_HOST_MEMORY, );
        break;
    default: ROW_MAJOR_CALL(openblas.cblas_zgemm, c, &c->alpha, &c->beta, IN_HOST_MEMORY, ); break;
    }
    return FOV_OK;
}

#define IN_A_BUFFER(image)                                                                         \
    (image).buffer->memory, (size_t)((image).offset / fov_pixel_bytes(&(image))),                  \
        (size_t)leading_dimension(&(image))

static fov_status call_clblast(fov_queue *queue, const blas_call *c)
{
    // It multiplies what dst held by beta, even if that is 0.
    if (c->beta.real == 0)
        TRY(fov_assign(queue, FOV_SCALAR(0), &c->dst, NULL));
    void **stream = &queue->stream;
    const int result = c->kind == 0
                           ? ROW_MAJOR_CALL(clblast.CLBlastSgemm, c, c->single_alpha.real,
                                            c->single_beta.real, IN_A_BUFFER, , stream, NULL)
                       : c->kind == 1 ? ROW_MAJOR_CALL(clblast.CLBlastDgemm, c, c->alpha.real,
                                                       c->beta.real, IN_A_BUFFER, , stream, NULL)
                       : c->kind == 2 ? ROW_MAJOR_CALL(clblast.CLBlastCgemm, c, c->single_alpha,
                                                       c->single_beta, IN_A_BUFFER, , stream, NULL)
                                      : ROW_MAJOR_CALL(clblast.CLBlastZgemm, c, c->alpha, c->beta,
                                                       IN_A_BUFFER, , stream, NULL);
    return result ? FAIL(FOV_ERR_DRIVER, "CLBlast could not multiply: error %d", result) : FOV_OK;
}

#define AT_AN_ADDRESS(image)                                                                       \
    (uint8_t *)(image).buffer->memory + (image).offset, leading_dimension(&(image))

// cuBLAS has columns where we have rows, so it is asked for the transposed product.
static fov_status call_cublas(fov_queue *queue, const blas_call *c)
{
    static pthread_mutex_t handles_lock = PTHREAD_MUTEX_INITIALIZER;
    static void *handles[MOST_CUDA_DEVICES];
    void **handle = &handles[queue->device->index];
    int(*const kinds[]) CUBLAS = {cublas.cublasSgemm_v2, cublas.cublasDgemm_v2,
                                  cublas.cublasCgemm_v2, cublas.cublasZgemm_v2};
    const void *alpha = c->kind % 2 ? (const void *)&c->alpha : &c->single_alpha;
    const void *beta = c->kind % 2 ? (const void *)&c->beta : &c->single_beta;

    TRY(fov_cuda_enter(queue->device));
    pthread_mutex_lock(&handles_lock);
    int result = *handle ? 0 : cublas.cublasCreate_v2(handle);
    if (!result)
        result = cublas.cublasSetStream_v2(*handle, queue->stream);
    if (!result)
        result =
            kinds[c->kind](*handle, c->transpose_b, c->transpose_a, c->n, c->m, c->k, alpha,
                           AT_AN_ADDRESS(c->b), AT_AN_ADDRESS(c->a), beta, AT_AN_ADDRESS(c->dst));
    pthread_mutex_unlock(&handles_lock);
    TRY(fov_cuda_leave(0, "multiply"));
    return result ? FAIL(FOV_ERR_DRIVER, "cuBLAS could not multiply: error %d", result) : FOV_OK;
}

fov_status fov_blas_multiply(fov_queue *queue, const gemm_plan *plan)
{
    const gemm_shape *shape = &plan->shape;
    blas_call call = {2 * shape->is_complex + (plan->dst->depth == FOV_F64),
                      shape->rows,
                      shape->columns >> shape->is_complex,
                      shape->depth >> shape->is_complex,
                      plan->options.transpose_a,
                      plan->options.transpose_b,
                      {plan->alpha},
                      {plan->beta},
                      {(float)plan->alpha},
                      {(float)plan->beta},
                      *plan->a,
                      *plan->b,
                      *plan->dst};
    call.a.batch = call.b.batch = call.dst.batch = 1;
    const fov_image *images[] = {plan->a, plan->b, plan->dst};
    for (int i = 0; i < COUNT_OF(images) && !fov_queue_is_cpu(queue); i++)
        TRY(fov_queue_acquire(queue, images[i]->buffer));
    for (int i = 0; i < shape->batch; i++) {
        TRY(fov_queue_is_cpu(queue)                       ? call_openblas(&call)
            : queue->device->backend == &fov_cuda_backend ? call_cublas(queue, &call)
                                                          : call_clblast(queue, &call));
        call.a.offset += shape->a.batch_step;
        call.b.offset += shape->b.batch_step;
        call.dst.offset += shape->dst.batch_step;
    }
    return FOV_OK;
}
