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

#endif
