// The command line of foveal-tests.
#ifndef FOV_TESTS_OPTIONS_H
#define FOV_TESTS_OPTIONS_H

#include "harness/runner.h"

#define MAX_REQUIRED 8

typedef struct test_options {
    uint64_t seed;
    const char *test, *target, *depth;  // Parts of their names. "" for all.
    const char *cases;                  // Or NULL for all.
    uint64_t share, shares;             // Only every so many cases are run.
    int gpu_cases;                      // Of each test, at most. 0 for all.
    const char *required[MAX_REQUIRED];
    int required_count;
    view_layout layout;
    bool compile_only, list_launches;
} test_options;

// Exits after --help, and with 2 after wrong usage.
test_options read_options(int argc, char **argv);

#endif
