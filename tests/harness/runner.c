// Runs the chosen cases of each test on each target, and is the program's main.
#include "harness/runner.h"

#include "harness/errand.h"
#include "harness/options.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TARGETS = 32,
    MAX_DEFERRED = 1 << 14,
    MAX_RESULTS = 1 << 14,
};

typedef enum outcome {
    PASSED,
    FAILED,
    SKIPPED,
    OUTCOMES
} outcome;

static test_definition *tests, **last_test = &tests;
static test_target targets[MAX_TARGETS];
static int target_count;

char case_name[CASE_NAME_SIZE];
static jmp_buf case_end;
static char reason[2 * FOV_MESSAGE_SIZE];

static struct {
    void (*release)(void *thing);
    void *thing;
} deferred[MAX_DEFERRED];
static int deferred_count;

// Of the current test. A key says which case, and which of that case's results.
static struct {
    uint64_t key, hash;
} results[MAX_RESULTS];
static int result_count;
static uint64_t result_key;

void register_test(test_definition *test)
{
    *last_test = test;
    last_test = &test->next;
}

void fail_at(const char *file, int line, const char *format, ...)
{
    const int length = snprintf(reason, sizeof reason, "%s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + length, sizeof reason - (size_t)length, format, arguments);
    va_end(arguments);
    longjmp(case_end, FAILED);
}

void skip_test(const char *why)
{
    snprintf(reason, sizeof reason, "%s", why);
    longjmp(case_end, SKIPPED);
}

void require_error(const char *file, int line, fov_status got, fov_status status, const char *text)
{
    if (got != status || !strstr(fov_last_error(), text))
        fail_at(file, line, "wanted status %d with '%s', got %d with '%s'", status, text, got,
                got == FOV_OK ? "" : fov_last_error());
}

void defer(void (*release)(void *thing), void *thing)
{
    REQUIRE(deferred_count < MAX_DEFERRED);
    deferred[deferred_count].release = release;
    deferred[deferred_count++].thing = thing;
}

void *scratch(size_t bytes)
{
    void *memory = calloc(1, bytes);
    REQUIRE(memory);
    defer(free, memory);
    return memory;
}

bool agrees_with_first_target(uint64_t hash)
{
    const uint64_t key = result_key++;
    for (int i = 0; i < result_count; i++)
        if (results[i].key == key)
            return results[i].hash == hash;
    REQUIRE(result_count < MAX_RESULTS);
    results[result_count].key = key;
    results[result_count++].hash = hash;
    return true;
}

static outcome run_case(const test_definition *test, const test_target *target, test_case *t)
{
    switch (setjmp(case_end)) {
    case FAILED: return FAILED;
    case SKIPPED: return SKIPPED;
    default: break;
    }
    REQUIRE_OK(fov_cpu_set_isa(target->isa));
    REQUIRE_OK(fov_cpu_set_threads(target->threads));
    REQUIRE_OK(fov_queue_create(t->device, NULL, &t->queue));
    test->run(t);
    REQUIRE_OK(fov_queue_finish(t->queue));
    check_guards(t);
    return PASSED;
}

static void clean_up(test_case *t)
{
    while (deferred_count > 0) {
        deferred_count--;
        deferred[deferred_count].release(deferred[deferred_count].thing);
    }
    fov_queue_destroy(&t->queue);
}

static uint64_t seed_of(const test_definition *test, uint64_t seed)
{
    for (const char *c = test->name; *c; c++)
        seed = seed * 131 + (uint64_t)*c;
    return seed;
}

// Nearly all of a run goes into compiling kernels for each depth and shape. A sample is spread
// evenly over a test's cases, and a device's lesser twin gets one case of every fourth test.
static bool is_in_sample(const test_definition *test, const test_target *target, int most,
                         int index, int count)
{
    if (!most || target->device == fov_cpu_device())
        return true;
    if (strchr(target->name, '/'))
        return index == 0 && seed_of(test, 0) % 4 == 0;
    return index * most % count < most;
}

static outcome run_on_target(const test_definition *test, const test_target *target,
                             const test_options *chosen)
{
    static const char *const layout_options[] = {
        [VIEWS_GUARDED] = "", [VIEWS_TIGHT] = " --tight", [VIEWS_SPARSE] = " --sparse"};
    const uint64_t seed = chosen->seed;
    outcome so_far = SKIPPED;
    const int rounds = target->max_rounds ? MIN_OF(target->max_rounds, test->rounds) : test->rounds;
    const int count = rounds * __builtin_popcount(test->depths & ((1U << FOV_DEPTH_COUNT) - 1));
    int index = 0;
    bool is_due = false;
    for (fov_depth depth = 0; depth < FOV_DEPTH_COUNT; depth++) {
        if (!(test->depths & DEPTH_BIT(depth)) || !strstr(fov_depth_name(depth), chosen->depth) ||
            (depth == FOV_F64 && !target->device->info.has_f64))
            continue;
        for (int round = 0; round < rounds; round++) {
            is_due |= is_in_sample(test, target, chosen->gpu_cases, index++, count);
            if (!is_due)
                continue;
            if ((seed_of(test, 0) % chosen->shares + 7 * depth + round) % chosen->shares !=
                chosen->share)
                continue;
            snprintf(case_name, sizeof case_name, "[%s %s %s %d]", target->name, test->name,
                     fov_depth_name(depth), round);
            if (chosen->cases && !strstr(chosen->cases, case_name))
                continue;
            result_key = ((uint64_t)depth << 20 | (uint64_t)round) << 20;
            test_case t = {target->device, .depth = depth, .round = round,
                           .compile_only = target->compile_only,
                           .random_state = seed_of(test, seed) ^ result_key};
            const outcome ended = run_case(test, target, &t);
            is_due = deferred_count == 0;  // The test passed over it, so the next one stands in.
            clean_up(&t);
            if (chosen->compile_only)
                continue;
            if (ended == SKIPPED)
                printf("skipped %s on %s: %s\n", test->name, target->name, reason);
            if (ended == FAILED)
                printf("FAILED %s on %s, %s, round %d\n  %s\n  replay with: --seed %" PRIu64
                       "%s %s\n",
                       test->name, target->name, fov_depth_name(depth), round, reason, seed,
                       layout_options[chosen->layout], test->name);
            if (ended != PASSED)
                return ended;
            so_far = PASSED;
        }
    }
    return so_far;
}

static bool holds_any_part(const char *name, const char *parts)
{
    for (;; parts += strcspn(parts, ",") + 1) {
        if (memmem(name, strlen(name), parts, strcspn(parts, ",")))
            return true;
        if (!strchr(parts, ','))
            return false;
    }
}

static void run_tests(const test_options *chosen, int *tally)
{
    const test_target plain_cpu = {"cpu", fov_cpu_device()};
    for (const test_definition *test = tests; test; test = test->next) {
        if (!holds_any_part(test->name, chosen->test))
            continue;
        result_count = 0;
        for (int i = 0; i < (test->on_each_target ? target_count : 1); i++) {
            const test_target *target = test->on_each_target ? &targets[i] : &plain_cpu;
            if (holds_any_part(target->name, chosen->target))
                tally[run_on_target(test, target, chosen)]++;
        }
    }
}

static bool has_target(const char *name)
{
    for (int i = 0; i < target_count; i++)
        if (strstr(targets[i].name, name))
            return true;
    return false;
}

static int run_as_errand(const char *name, const char *argument)
{
    switch (setjmp(case_end)) {
    case FAILED: printf("%s", reason); return EXIT_FAILURE;
    case SKIPPED: printf("%s", reason); return ERRAND_SKIPPED;
    default: serve_errand(name, argument); return EXIT_SUCCESS;
    }
}

int main(int argc, char **argv)
{
    if (argc == 4 && !strcmp(argv[1], ERRAND_OPTION))
        return run_as_errand(argv[2], argv[3]);
    const test_options chosen = read_options(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    target_count = find_targets(targets, MAX_TARGETS);
    printf("targets:");
    for (int i = 0; i < target_count; i++)
        printf(" %s", targets[i].name);
    printf("\n");

    int tally[OUTCOMES] = {0};
    for (int i = 0; i < chosen.required_count; i++) {
        if (!has_target(chosen.required[i])) {
            printf("FAILED: there is no %s target\n", chosen.required[i]);
            tally[FAILED]++;
        }
    }
    if (chosen.layout != VIEWS_GUARDED)
        lay_out_views(chosen.layout, targets, target_count);
    for (int i = 0; chosen.compile_only && i < target_count; i++)
        if (!targets[i].isa)
            (chosen.list_launches ? only_list_launches_on : only_compile_on)(&targets[i]);
    run_tests(&chosen, tally);
    if (chosen.compile_only)
        return 0;

    if (!*chosen.test && !*chosen.target && !*chosen.depth && chosen.shares == 1 && !chosen.cases &&
        has_target("nvrtc") && source_not_compiled()) {
        printf("FAILED: no test makes NVRTC compile %s\n", source_not_compiled());
        tally[FAILED]++;
    }
    printf("%d passed, %d failed, %d skipped\n", tally[PASSED], tally[FAILED], tally[SKIPPED]);
    return tally[FAILED] > 0 || tally[PASSED] == 0;
}
