// The test harness. A test states one behaviour; the harness supplies the targets (each instruction
// set, each GPU, and each GPU with features switched off), depths, odd sizes, views with guard
// bytes, and a seed to replay. It frees what it hands out, and checks the guards after each case.
#ifndef FOV_TESTS_HARNESS_H
#define FOV_TESTS_HARNESS_H

#include "core/check.h"

#include <foveal/foveal.h>

// One run of a test. Every target gets the same random numbers for a given depth and round.
typedef struct test_case {
    fov_device *device;
    fov_queue *queue;
    fov_depth depth;
    int round;
    // NVRTC compiles the kernels but nothing runs them, so results mean nothing and checks pass.
    bool compile_only;
    uint64_t random_state;
} test_case;

// NVRTC alone and OpenCL on a CPU take about a second for each kernel variant, so tests give them
// only enough variants to reach every line. Real GPUs get them all. CI saves more time with
// --gpu-cases, which samples the cases that a test does not pass over.
static inline bool wants_few_kernels(const test_case *t)
{
    return !fov_queue_is_cpu(t->queue) && !t->device->info.is_gpu;
}

typedef struct test_definition {
    const char *name;
    void (*run)(test_case *t);
    bool on_each_target;
    unsigned depths;
    int rounds;
    struct test_definition *next;
} test_definition;

void register_test(test_definition *test);

#define DEFINE_TEST(name, ...)                                                                     \
    static void name(test_case *t);                                                                \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static test_definition test = {#name, name, __VA_ARGS__};                                  \
        register_test(&test);                                                                      \
    }                                                                                              \
    static void name(__attribute__((unused)) test_case *t)

// Runs once, on the CPU.
#define TEST(name) DEFINE_TEST(name, false, DEPTH_BIT(FOV_U8), 1)
// Runs once on each target.
#define TEST_TARGETS(name) DEFINE_TEST(name, true, DEPTH_BIT(FOV_U8), 1)
// Runs on each target for each depth that it has, over many rounds of random input.
#define TEST_EACH(name, depths) DEFINE_TEST(name, true, depths, 24)
#define TEST_ROUNDS(name, depths, rounds) DEFINE_TEST(name, true, depths, rounds)

// These end the case.
__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line,
                                                             const char *format, ...);
_Noreturn void skip_test(const char *why);

#define FAIL_TEST(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define REQUIRE(condition) ((condition) ? (void)0 : FAIL_TEST("%s", #condition))
#define REQUIRE_OK(call) ((call) == FOV_OK ? (void)0 : FAIL_TEST("%s: %s", #call, fov_last_error()))

// The call fails with this status, and its message holds this text.
#define REQUIRE_ERROR(call, status, text) require_error(__FILE__, __LINE__, call, status, text)
void require_error(const char *file, int line, fov_status got, fov_status status, const char *text);

// For what depends on a kernel having run.
#define EXPECT(t, condition, ...)                                                                  \
    ((t)->compile_only || (condition) ? (void)0 : FAIL_TEST(__VA_ARGS__))

// Calls release(thing) when the case ends, however it does, latest first.
void defer(void (*release)(void *thing), void *thing);

// Zeroed memory that lasts until the case ends.
void *scratch(size_t bytes);

#include "harness/images.h"

#endif
