// A file is a header, the whole key (so that equal hashes do no harm) and the binary.
#include "gpu/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FORMAT_VERSION = 1,
    MAX_BINARY_BYTES = 256 << 20,
    FILE_MODE = 0644,
    FOLDER_MODE = 0755,
};

typedef struct cache_header {
    uint64_t version, key_size, binary_size, checksum;
} cache_header;

// FNV-1a.
static uint64_t hash(const void *data, size_t size)
{
    uint64_t value = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        value = (value ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return value;
}

static bool path_of(const char *key, char path[PATH_MAX])
{
    const char *root = getenv("FOVEAL_CACHE_DIR"), *below = "";
    if (!root) {
        root = getenv("XDG_CACHE_HOME");
        below = "/foveal";
        if (!root || !*root) {
            root = getenv("HOME");
            below = "/.cache/foveal";
        }
    }
    return root && *root &&
           snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", root, below,
                    hash(key, strlen(key))) < PATH_MAX;
}

static bool read_entry(FILE *file, const char *key, fov_bytes *binary)
{
    cache_header header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.version != FORMAT_VERSION ||
        header.key_size != strlen(key) || header.binary_size > MAX_BINARY_BYTES)
        return false;
    char *data = calloc(1, MAX_OF(header.key_size, header.binary_size) + 1);
    if (!data || fread(data, header.key_size, 1, file) != 1 || strcmp(data, key) != 0 ||
        fread(data, header.binary_size, 1, file) != 1 ||
        hash(data, header.binary_size) != header.checksum) {
        free(data);
        return false;
    }
    data[header.binary_size] = '\0';
    *binary = (fov_bytes){data, header.binary_size};
    return true;
}

bool fov_disk_cache_read(const char *key, fov_bytes *binary)
{
    char path[PATH_MAX];
    FILE *file = path_of(key, path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    const bool found = read_entry(file, key, binary);
    fclose(file);
    return found;
}

// A folder that the user names may be meant for others too. Those in a home are private.
static void make_parents(char *path)
{
    const mode_t mode = getenv("FOVEAL_CACHE_DIR") ? FOLDER_MODE : S_IRWXU;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, mode);
        *slash = '/';
    }
}

static bool write_all(int file, const void *data, size_t size)
{
    return write(file, data, size) == (ssize_t)size;
}

// mkstemp's files could be read by no other user, whatever the umask.
static int create_beside(const char *path, char *temporary, size_t size)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(temporary, size, "%s.%ld.%ld", path, syscall(SYS_gettid), now.tv_nsec);
    return open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
}

// Written under another name and renamed, so that no process ever reads half a file.
void fov_disk_cache_write(const char *key, const fov_bytes *binary)
{
    char path[PATH_MAX], temporary[PATH_MAX + 32];
    if (!path_of(key, path))
        return;
    make_parents(path);
    const int file = create_beside(path, temporary, sizeof temporary);
    if (file < 0)
        return;
    const cache_header header = {FORMAT_VERSION, strlen(key), binary->size,
                                 hash(binary->data, binary->size)};
    const bool written = write_all(file, &header, sizeof header) &&
                         write_all(file, key, header.key_size) &&
                         write_all(file, binary->data, binary->size);
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
}
