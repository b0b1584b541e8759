// The ABI of DLPack 1.x, by which array libraries share memory.
#ifndef FOV_PYTHON_DLPACK_H
#define FOV_PYTHON_DLPACK_H

#include "base.h"

// A consumer renames the capsule to say that calling the deleter is now its job.
#define DL_CAPSULE "dltensor_versioned"
#define DL_CAPSULE_USED "used_dltensor_versioned"
#define DL_LEGACY_CAPSULE "dltensor"
#define DL_LEGACY_CAPSULE_USED "used_dltensor"
#define DL_EXCHANGE_CAPSULE "dlpack_exchange_api"

enum {
    DL_MAJOR_VERSION = 1,

    DL_CPU = 1,
    DL_CUDA = 2,
    DL_CUDA_HOST = 3,
    DL_OPENCL = 4,
    DL_CUDA_MANAGED = 13,

    DL_INT = 0,
    DL_UINT = 1,
    DL_FLOAT = 2,
    DL_BOOL = 6,

    DL_FLAG_READ_ONLY = 1,
    DL_FLAG_IS_COPIED = 2,

    // Values of stream= that are no handles.
    DL_STREAM_UNORDERED = -1,
    DL_STREAM_PER_THREAD = 2,
};

typedef struct dl_version {
    uint32_t major, minor;
} dl_version;

typedef struct dl_device {
    int32_t type, index;
} dl_device;

typedef struct dl_dtype {
    uint8_t code, bits;
    uint16_t lanes;
} dl_dtype;

typedef struct dl_tensor {
    void *data;
    dl_device device;
    int32_t axes;
    dl_dtype dtype;
    int64_t *shape;
    int64_t *strides;  // In elements. NULL means no gaps.
    uint64_t byte_offset;
} dl_tensor;

typedef struct dl_managed {
    dl_version version;
    void *context;
    void (*deleter)(struct dl_managed *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_managed;

// From before 1.0.
typedef struct dl_legacy {
    dl_tensor tensor;
    void *context;
    void (*deleter)(struct dl_legacy *self);
} dl_legacy;

// A library's C functions, which spare a call its Python ones. Each gives 0, or raises.
typedef struct dl_exchange {
    dl_version version;
    const void *previous_version;
    void (*unused[3])(void);
    int (*describe)(void *array, dl_tensor *tensor);  // Borrows from the array. May be NULL.
    int (*current_stream)(int32_t device_type, int32_t device_index, void **stream);
} dl_exchange;

static inline dl_dtype dl_dtype_of(fov_depth depth)
{
    static const dl_dtype dtypes[] = {
        [FOV_U8] = {DL_UINT, 8, 1},    [FOV_S8] = {DL_INT, 8, 1},     [FOV_U16] = {DL_UINT, 16, 1},
        [FOV_S16] = {DL_INT, 16, 1},   [FOV_S32] = {DL_INT, 32, 1},   [FOV_F32] = {DL_FLOAT, 32, 1},
        [FOV_F64] = {DL_FLOAT, 64, 1}, [FOV_F16] = {DL_FLOAT, 16, 1},
    };
    return dtypes[depth];
}

#endif
