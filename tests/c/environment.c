// FOVEAL_ISA and FOVEAL_THREADS. The library reads them once, so each check needs a new process.
#include "harness/errand.h"
#include "harness/process.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>

ERRAND(report_settings)
{
    uint8_t pixel = 1;
    const fov_image image = fov_image_wrap(&pixel, 1, 1, 1, FOV_U8, 0);
    if (fov_convert(NULL, &image, 2, 0, &image, NULL) == FOV_OK)
        printf("isa %s, threads %d.", fov_cpu_isa(), fov_cpu_threads());
    else
        printf("%s", fov_last_error());
}

static void require_report(const char *isa, const char *threads, const char *expected)
{
    set_variable("FOVEAL_ISA", isa);
    set_variable("FOVEAL_THREADS", threads);
    require_output(&report_settings, "", expected);
}

TEST(environment_chooses_the_instruction_set_and_threads)
{
    require_report("baseline", "3", "isa baseline, threads 3.");
    require_report("BASELINE", "256", "isa baseline, threads 256.");
}

static void restore_affinity(void *mask)
{
    sched_setaffinity(0, sizeof(cpu_set_t), mask);
}

TEST(environment_defaults_to_the_best_set_and_the_affinity_mask)
{
    cpu_set_t *all = scratch(sizeof *all), one;
    REQUIRE(sched_getaffinity(0, sizeof *all, all) == 0);
    defer(restore_affinity, all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);

    const char *const best_first[] = {"avx512", "avx2", "neon", "baseline"};
    int best = 0;
    while (best < COUNT_OF(best_first) - 1 && fov_cpu_set_isa(best_first[best]) != FOV_OK)
        best++;
    char expected[64];
    snprintf(expected, sizeof expected, "isa %s, threads 1.", best_first[best]);
    require_report(NULL, NULL, expected);
    require_report("", "0", expected);
}

TEST(environment_that_is_wrong_fails_calls_and_says_why)
{
    require_report("sse9", NULL, "FOVEAL_ISA: 'sse9' is not");
    require_report(fov_cpu_set_isa("neon") == FOV_OK ? "avx2" : "neon", NULL, "CPU cannot run");
    require_report(NULL, "many", "FOVEAL_THREADS: 'many' is not");
    require_report(NULL, "2x", "FOVEAL_THREADS: '2x' is not");
    require_report(NULL, "-1", "FOVEAL_THREADS: '-1' is not");
    require_report(NULL, "257", "FOVEAL_THREADS: '257' is not");
}

TEST(environment_gives_way_to_calls_unless_they_are_refused)
{
    REQUIRE_OK(fov_cpu_set_isa("baseline"));
    REQUIRE_OK(fov_cpu_set_threads(7));
    REQUIRE_ERROR(fov_cpu_set_isa("sse9"), FOV_ERR_ARGUMENT, "isa: 'sse9'");
    REQUIRE_ERROR(fov_cpu_set_threads(257), FOV_ERR_ARGUMENT, "threads: 257");
    REQUIRE(strcmp(fov_cpu_isa(), "baseline") == 0 && fov_cpu_threads() == 7);
}
