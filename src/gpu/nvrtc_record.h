// Which NVRTC an earlier process found, kept in the disk cache. Its version is in each kernel's
// key, and this spares loading it only to ask.
#ifndef FOV_GPU_NVRTC_RECORD_H
#define FOV_GPU_NVRTC_RECORD_H

#include <stdbool.h>

void fov_nvrtc_record(int driver_major, const char *file, int version);

// False if there is no record of a search like ours, or if the file has changed since.
bool fov_nvrtc_recall(int driver_major, int *version);

#endif
