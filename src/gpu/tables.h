// Read-only tables that the host builds and kernels look up. An upload does not make the host wait
// for the queue. It still takes time, so each device keeps the tables used lately.
#ifndef FOV_GPU_TABLES_H
#define FOV_GPU_TABLES_H

#include "core/queue.h"

// Must depend on the key alone.
typedef fov_status gpu_table_builder(const void *key, fov_bytes *table);

// Gives a reference to the table, for the caller to release. Keys are compared as bytes, so they
// must have no padding.
fov_status fov_gpu_table(fov_queue *queue, gpu_table_builder *build, const void *key,
                         size_t key_size, fov_buffer **table);

// The same for a table that is not worth keeping.
fov_status fov_gpu_passing_table(fov_queue *queue, gpu_table_builder *build, const void *key,
                                 fov_buffer **table);

#endif
