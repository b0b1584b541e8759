#include "core/machine.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

// Gives what follows the prefix on the first line that has it, or "" if none does.
static void read_line(const char *path, const char *prefix, char *value, size_t size)
{
    value[0] = '\0';
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char line[512];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, prefix, strlen(prefix)) == 0) {
            line[strcspn(line, "\n")] = '\0';
            snprintf(value, size, "%s", line + strlen(prefix));
            break;
        }
    }
    fclose(file);
}

// A cgroup file holds a limit, a quota and its period, or a word or -1 for no limit.
static double read_limit(const char *path)
{
    char text[64];
    read_line(path, "", text, sizeof text);
    char *rest;
    const double limit = strtod(text, &rest), period = strtod(rest, NULL);
    if (limit <= 0)
        return INFINITY;
    return period > 0 ? limit / period : limit;
}

// The tightest limit from our cgroup (version 2) up to the root.
static double cgroup_limit(const char *file)
{
    char group[512], path[640];
    read_line("/proc/self/cgroup", "0::", group, sizeof group);
    double limit = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, file);
        limit = fmin(limit, read_limit(path));
    }
    return limit;
}

int fov_machine_cores(void)
{
    cpu_set_t mask;
    const double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                             ? CPU_COUNT(&mask)
                             : (double)sysconf(_SC_NPROCESSORS_ONLN);
    // Without a version 1 quota this is NaN or infinite, and fmin passes over both.
    const double quota_v1 = read_limit("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") /
                            read_limit("/sys/fs/cgroup/cpu/cpu.cfs_period_us");
    return (int)fmax(1, ceil(fmin(cores, fmin(cgroup_limit("cpu.max"), quota_v1))));
}

uint64_t fov_machine_memory(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double limit_v1 = read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    return (uint64_t)fmin(physical, fmin(cgroup_limit("memory.max"), limit_v1));
}

int64_t fov_machine_cache_bytes(void)
{
    char text[32];
    read_line("/sys/devices/system/cpu/cpu0/cache/index3/size", "", text, sizeof text);
    const int64_t kibibytes = strtol(text, NULL, 10);
    return kibibytes > 0 ? kibibytes << 10 : 16 << 20;
}

// Opening /proc/cpuinfo makes many kernels ask every core for its frequency first.
void fov_machine_cpu_name(char *name, size_t size)
{
    unsigned words[13] = {0};
#if defined(__x86_64__)
    for (unsigned i = 0, *to = words; i < 3; i++, to += 4)
        __get_cpuid(0x80000002 + i, to, to + 1, to + 2, to + 3);
#endif
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(brand);
    while (length > 0 && brand[length - 1] == ' ')
        length--;
    snprintf(name, size, "%.*s", length ? length : INT_MAX, length ? brand : "CPU");
}

bool fov_machine_has_gpu(void)
{
    // Mesa and Intel; AMD; NVIDIA and its Jetson; WSL; and the vendors' drivers for Arm boards.
    static const char nodes[] =
        "/dev/{dri/renderD,kfd,nvidia,nvhost,nvgpu,dxg,mali,kgsl,galcore,pvr}*";
    glob_t found = {0};
    const int result = glob(nodes, GLOB_BRACE | GLOB_NOSORT, NULL, &found);
    globfree(&found);
    return result != GLOB_NOMATCH;
}

bool fov_machine_is_forked(void)
{
    enum {
        FLAGS_AFTER_NAME = 7,
        FORKED_WITHOUT_EXEC = 0x40,
    };
    char line[512];
    read_line("/proc/self/stat", "", line, sizeof line);
    const char *field = strrchr(line, ')');
    for (int i = 0; field && i < FLAGS_AFTER_NAME; i++)
        field = strchr(field + 1, ' ');
    return field && strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC;
}
