// What the operating system lets this process have.
#ifndef FOV_CORE_MACHINE_H
#define FOV_CORE_MACHINE_H

#include "core/base.h"

// Cores in the affinity mask, or fewer under a cgroup's quota.
int fov_machine_cores(void);

// Bytes of physical memory, or fewer under a cgroup's limit.
uint64_t fov_machine_memory(void);

// Of the last-level cache, or a typical size if the system does not say.
int64_t fov_machine_cache_bytes(void);

void fov_machine_cpu_name(char *name, size_t size);

// Whether the kernel offers a GPU that a driver could compute on. Loads no driver.
bool fov_machine_has_gpu(void);

// Whether this process came from fork without exec, even if that was before we were loaded.
bool fov_machine_is_forked(void);

// Follows a back end's name.
#define FOV_FORK_ADVICE                                                                            \
    "cannot be used after fork once the parent has started a GPU driver; start workers with "      \
    "spawn, or use the cpu device"

#endif
