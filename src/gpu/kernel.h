// Launching a kernel, which is compiled on first use and then cached.
#ifndef FOV_GPU_KERNEL_H
#define FOV_GPU_KERNEL_H

#include "core/image.h"
#include "core/queue.h"
#include "gpu/dialect.h"

// The build embeds each NAME.kernel file, with what it includes, as fov_NAME_source.
typedef struct gpu_source {
    const char *name, *text;
} gpu_source;

// All of them, ending with NULL.
extern const gpu_source *const fov_kernels[];

#define GPU_MAX_DEFINES 20

typedef struct gpu_define {
    const char *name;
    int value;
} gpu_define;

// Each set of defines costs a compilation, so they are for depths, channels and vector widths;
// sizes and scalars are arguments. The strings must be literals: the cache keeps the pointers.
typedef struct gpu_kernel {
    const gpu_source *source;
    const char *entry;
    gpu_define defines[GPU_MAX_DEFINES];
} gpu_kernel;

#define GPU_BUFFER(handle) ((fov_kernel_arg){.buffer = (handle)})
#define GPU_VALUE(variable) ((fov_kernel_arg){.value = &(variable), .size = sizeof(variable)})

#define GPU_LAUNCH(queue, kernel, grid, ...)                                                       \
    fov_gpu_launch(queue, kernel, grid, (const fov_kernel_arg[]){__VA_ARGS__},                     \
                   COUNT_OF(((const fov_kernel_arg[]){__VA_ARGS__})))

fov_status fov_gpu_launch(fov_queue *queue, const gpu_kernel *kernel, const fov_grid *grid,
                          const fov_kernel_arg *args, int arg_count);

// Whether any kernel of this source, or of one generated from it, has been launched on the device.
bool fov_gpu_has_loaded(fov_device *device, const gpu_source *source);

// CUDA's limit on groups along y and z. Kernels loop over what lies beyond it.
#define GPU_MAX_GROUPS 65535

static inline gpu_view fov_gpu_view(const fov_image *image)
{
    return (gpu_view){image->offset, image->row_stride, image->batch_stride};
}

#endif
