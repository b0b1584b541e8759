// A record is the text "VERSION SIZE TIME:FILE".
#include "gpu/nvrtc_record.h"

#include "gpu/disk_cache.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    KEY_SIZE = 4 * PATH_MAX,
    RECORD_SIZE = PATH_MAX + 64,
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

// What steers the search. Our own file does too, through its run path.
static bool describe_search(int driver_major, char key[KEY_SIZE])
{
    static const char format[] = "NVRTC for CUDA %d\n%s\n%s\n%s";
    Dl_info self;
    return snprintf(key, KEY_SIZE, format, driver_major, variable("FOVEAL_NVRTC"),
                    variable("LD_LIBRARY_PATH"),
                    dladdr(format, &self) ? self.dli_fname : "") < KEY_SIZE;
}

static bool describe_file(const char *file, int version, char record[RECORD_SIZE])
{
    struct stat status;
    return stat(file, &status) == 0 &&
           snprintf(record, RECORD_SIZE, "%d %lld %lld:%s", version, (long long)status.st_size,
                    (long long)status.st_mtime, file) < RECORD_SIZE;
}

void fov_nvrtc_record(int driver_major, const char *file, int version)
{
    char key[KEY_SIZE], record[RECORD_SIZE];
    if (describe_search(driver_major, key) && describe_file(file, version, record))
        fov_disk_cache_write(key, &(fov_bytes){record, strlen(record)});
}

bool fov_nvrtc_recall(int driver_major, int *version)
{
    char key[KEY_SIZE], now[RECORD_SIZE];
    fov_bytes record;
    if (!describe_search(driver_major, key) || !fov_disk_cache_read(key, &record))
        return false;
    const char *colon = strchr(record.data, ':');
    *version = (int)strtol(record.data, NULL, 10);
    const bool holds =
        colon && describe_file(colon + 1, *version, now) && strcmp(now, record.data) == 0;
    free(record.data);
    return holds;
}
