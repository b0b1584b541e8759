// Compiled kernels, kept between processes in FOVEAL_CACHE_DIR, else $XDG_CACHE_HOME/foveal, else
// ~/.cache/foveal. An empty FOVEAL_CACHE_DIR turns it off. It only saves time, so a file that is
// missing, damaged or cannot be written is no error.
#ifndef FOV_GPU_DISK_CACHE_H
#define FOV_GPU_DISK_CACHE_H

#include "core/backend.h"

// The key is everything that the binary depends on. A zero byte follows the binary in memory.
bool fov_disk_cache_read(const char *key, fov_bytes *binary);
void fov_disk_cache_write(const char *key, const fov_bytes *binary);

#endif
