// Shorthand for tests that build programs.
#ifndef FOV_TESTS_PROGRAMS_H
#define FOV_TESTS_PROGRAMS_H

#include "harness/harness.h"

#define OP(name) fov_operation_find(name)
#define IMAGES(...) ((const fov_image *[]){__VA_ARGS__})

static inline void destroy_program(void *program)
{
    fov_program_destroy((fov_program **)program);
}

// Lasts until the case ends.
static inline fov_program *new_program(void)
{
    fov_program **program = scratch(sizeof(fov_program *));
    REQUIRE_OK(fov_program_create(program));
    defer(destroy_program, program);
    return *program;
}

#endif
