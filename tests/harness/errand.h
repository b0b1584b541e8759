// Parts of tests that need a new process: one that has loaded no driver and started no thread,
// reads its environment anew, and exits as programs do. It is this program, started again.
#ifndef FOV_TESTS_ERRAND_H
#define FOV_TESTS_ERRAND_H

#include "harness/harness.h"

typedef struct errand {
    const char *name;
    void (*run)(const char *argument);
    struct errand *next;
} errand;

void register_errand(errand *entry);

// Its body has `argument`, and may use REQUIRE and skip_test, which end the case that started it.
#define ERRAND(name)                                                                               \
    static void run_##name(const char *argument);                                                  \
    static errand name = {#name, run_##name};                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_errand(&name);                                                                    \
    }                                                                                              \
    static void run_##name(__attribute__((unused)) const char *argument)

typedef struct errand_process errand_process;

errand_process *start_errand(const errand *which, const char *argument);

// What it wrote to stdout must hold the text. One that hangs is killed.
void await_errand(errand_process *process, const char *expected);

static inline void require_output(const errand *which, const char *argument, const char *expected)
{
    await_errand(start_errand(which, argument), expected);
}

static inline void run_errand(const errand *which, const char *argument)
{
    require_output(which, argument, "");
}

// A path that starts from this program's folder.
const char *beside_program(const char *path);

// For the runner.
#define ERRAND_OPTION "--errand"
#define ERRAND_SKIPPED 77
void serve_errand(const char *name, const char *argument);

#endif
