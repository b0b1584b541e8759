#include "core/isa.h"

#include <foveal/device.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>

static const char *const names[FOV_ISA_COUNT] = {"baseline", "avx2", "avx512", "neon"};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static fov_isa default_isa;
static bool environment_is_bad, environment_names_set;
static atomic_int chosen_isa = -1;

static bool cpu_runs(fov_isa isa)
{
#if defined(__x86_64__)
    // Every CPU with these has F16C too.
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
    if (isa == FOV_ISA_AVX2)
        return avx2;
    if (isa == FOV_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    if (isa == FOV_ISA_NEON)
        return true;
#endif
    return isa == FOV_ISA_BASELINE;
}

static fov_status parse(const char *origin, const char *name, fov_isa *isa)
{
    for (fov_isa i = 0; i < FOV_ISA_COUNT; i++) {
        if (strcasecmp(name, names[i]) != 0)
            continue;
        if (!cpu_runs(i))
            return FAIL(FOV_ERR_UNAVAILABLE, "%s: this CPU cannot run %s", origin, names[i]);
        *isa = i;
        return FOV_OK;
    }
    return FAIL(FOV_ERR_ARGUMENT, "%s: '%s' is not baseline, avx2, avx512 or neon", origin, name);
}

static fov_status parse_environment(fov_isa *isa)
{
    const char *name = getenv("FOVEAL_ISA");
    return name && *name ? parse("FOVEAL_ISA", name, isa) : FOV_OK;
}

static void find_default(void)
{
    fov_isa named = FOV_ISA_COUNT;
    environment_is_bad = parse_environment(&named) != FOV_OK;
    environment_names_set = named != FOV_ISA_COUNT;
    for (fov_isa i = 0; i < FOV_ISA_COUNT; i++)
        if (environment_names_set ? i == named : cpu_runs(i))
            default_isa = i;
}

fov_status fov_isa_check_environment(void)
{
    pthread_once(&once, find_default);
    fov_isa unused;
    return environment_is_bad ? parse_environment(&unused) : FOV_OK;
}

fov_isa fov_isa_current(void)
{
    const int chosen = atomic_load_explicit(&chosen_isa, memory_order_relaxed);
    if (chosen >= 0)
        return chosen;
    pthread_once(&once, find_default);
    return default_isa;
}

bool fov_isa_has(fov_isa_extension extension)
{
    pthread_once(&once, find_default);
    if (environment_names_set || atomic_load_explicit(&chosen_isa, memory_order_relaxed) >= 0)
        return false;
#if defined(__x86_64__)
    if (default_isa != FOV_ISA_AVX512)
        return false;
    return extension == FOV_ISA_BYTE_PRODUCTS ? __builtin_cpu_supports("avx512vnni")
                                              : __builtin_cpu_supports("avx512vpopcntdq");
#elif defined(__aarch64__)
    return extension == FOV_ISA_BYTE_PRODUCTS && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP);
#else
    (void)extension;
    return false;
#endif
}

const char *fov_isa_name(fov_isa isa)
{
    return names[isa];
}

const char *fov_cpu_isa(void)
{
    return names[fov_isa_current()];
}

fov_status fov_cpu_set_isa(const char *name)
{
    fov_isa isa = FOV_ISA_BASELINE;
    if (name)
        TRY(parse("isa", name, &isa));
    atomic_store(&chosen_isa, name ? (int)isa : -1);
    return FOV_OK;
}
